"""Prints what pydcs knows, as JSON. It runs in a process of its own: importing pydcs takes seconds and much memory."""

import contextlib
import importlib
import sys
from collections.abc import Iterator
from typing import Any

import msgspec

from hardpoint_plugins.dcs.catalogue import aircraft
from hardpoint_plugins.dcs.catalogue.attributes import attributes_of
from hardpoint_plugins.dcs.records import Airfield, Stand, UnitType
from hardpoint_plugins.world import Kind

USUAL_MISSILES, USUAL_SHELLS = 4, 500
_CATEGORIES = {"Fortification": "Fortifications", "Cargo": "Cargos"}


def _classes() -> Iterator[tuple[Kind, str, Any]]:
    modules: dict[Kind, str] = {
        "static": "statics",
        "vehicle": "vehicles",
        "ship": "ships",
        "plane": "planes",
        "helicopter": "helicopters",
    }
    for kind, name in modules.items():
        module = importlib.import_module(f"dcs.{name}")
        for holder in [
            each for each in vars(module).values() if isinstance(each, type) and each.__module__ == module.__name__
        ]:
            if isinstance(getattr(holder, "id", None), str):
                yield kind, kind, holder
                continue
            for each in vars(holder).values():
                if isinstance(each, type) and hasattr(each, "id"):
                    category = (
                        _CATEGORIES.get(holder.__name__, holder.__name__) if kind == "static" else holder.__name__
                    )
                    yield kind, category, each


def _unit_type(kind: Kind, category: str, source: Any) -> UnitType:
    def fact(name: str, default: float = 0) -> float:
        return float(getattr(source, name, None) or default)

    name, reach, deck = (
        getattr(source, "name", source.id),
        fact("threat_range"),
        bool(fact("plane_num") or fact("helicopter_num")),
    )
    if flies := kind in ("plane", "helicopter"):
        reach = aircraft.GUN_METRES if aircraft.has_gun(source.id) else 0
    task = getattr(getattr(source, "task_default", None), "name", "")
    traits = [task, "deck" if fact("plane_num") else "", "armed" if reach else ""]
    attributes = attributes_of(kind, category, "|".join([name, source.id, *traits, ""]))
    has_radar = kind == "ship" or {"SAM SR", "SAM TR", "EWR"} & set(attributes) or ("SAM LL" in attributes and reach)
    fires_missiles = bool(reach) and ("SAM" in attributes or (kind == "ship" and fact("air_weapon_dist") > 5000))
    return UnitType(
        kind, name, attributes,
        radar_range=aircraft.radar_range(source.id) if flies else fact("detection_range") if has_radar else 0,
        weapon_range=reach, ceiling=min(reach, 20_000) if fires_missiles else 0,
        missiles=USUAL_MISSILES if fires_missiles else 0, shells=USUAL_SHELLS if reach and not fires_missiles else 0,
        length=fact("length", 100 if kind == "ship" else 6), width=fact("width", 3), height=fact("height", 3),
        deck=deck, sensors=aircraft.sensors(source.id) if flies else (),
        max_speed=fact("max_speed", 72) / 3.6, max_fuel=fact("fuel_max"),
    )  # fmt: skip


def _stand(slot: Any) -> Stand:
    kind = 68 if slot.shelter else 40 if not slot.airplanes else 104 if slot.large or slot.helicopter else 72
    return Stand(slot.crossroad_idx, kind, slot.position.x, slot.position.y)


def _airfield(source: Any) -> tuple[Airfield, list[Stand]]:
    runways = tuple(runway.main.heading for runway in source.runways)
    field = Airfield(source.id, source.name, source.position.x, source.position.y, runways)
    return field, [_stand(slot) for slot in source.parking_slots]


def _theatres() -> Iterator[tuple[str, list[tuple[Airfield, list[Stand]]]]]:
    terrains = importlib.import_module("dcs.terrain")
    for kind in terrains.Terrain.__subclasses__():
        terrain = kind()
        yield terrain.name, [_airfield(each) for each in terrain.airports.values()]


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        facts = {"types": {each.id: _unit_type(kind, category, each) for kind, category, each in _classes()}}
        stores = {key: each["name"] for key, each in importlib.import_module("dcs.weapons_data").weapon_ids.items()}
        document = msgspec.json.encode(facts | {"stores": stores, "theatres": dict(_theatres())})
    sys.stdout.buffer.write(document)
