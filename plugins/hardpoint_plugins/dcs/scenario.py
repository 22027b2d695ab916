"""Turns a DCS mission's groups and zones into the world's."""

import math
from collections.abc import Callable
from typing import Any

from hardpoint import BadValue, MissionError, Place, convert
from hardpoint_plugins.dcs.catalogue import Catalogue
from hardpoint_plugins.dcs.miz import REMEDY, Miz, MizGroup, MizPoint, MizUnit, MizZone
from hardpoint_plugins.dcs.theatres import projection_of
from hardpoint_plugins.world import Scenario, UnitSpec, Zone


def scenario_of(miz: Miz, file: str, catalogue: Catalogue, warn: Callable[[str], None]) -> Scenario:
    units: dict[str, UnitSpec] = {}
    try:
        for index, group in enumerate(miz.groups, 1):
            group.name = group.name or f"group {index}"
            for number, unit in enumerate(() if group.dead else group.units, 1):
                name = unit.name or f"{group.name}-{number}"
                if name in units:
                    warn(f"{file} has two units called '{name}'; the later one is '{name} #{len(units)}' here.")
                    name = f"{name} #{len(units)}"
                facts = catalogue.unit_type(unit.type or group.kind, group.kind, unit.category)
                spec = _unit(name, unit, group) | {"attributes": facts.attributes, "detection_range": facts.radar_range}
                units[name] = convert(spec, UnitSpec, f"the unit '{name}'")
        zones = [convert(_zone(zone, index), Zone, f"zone {index}") for index, zone in enumerate(miz.zones, 1)]
    except BadValue as error:
        raise MissionError(f"is damaged: {error}. {REMEDY}", Place(file)) from None
    return Scenario(tuple(units.values()), tuple(zones), projection_of(miz.theatre))


def _unit(name: str, unit: MizUnit, group: MizGroup) -> dict[str, Any]:
    flies, leader = group.kind in ("plane", "helicopter"), group.units[0]
    # An airfield's own elevation means nothing over other terrain, so aircraft that start on one are grounded.
    airborne = flies and not (group.points and group.points[0].type.startswith("TakeOff"))
    # The first point is where the group starts. Each unit keeps its place in the formation.
    points = [] if group.uncontrolled or group.kind == "static" else group.points[1:]
    return {
        "name": name,
        "side": "neutral" if group.side == "neutrals" else group.side,
        "kind": group.kind,
        "type": unit.type or None,
        "position": {"x": unit.x, "y": unit.alt if airborne else None, "z": unit.y},
        "above_ground": unit.alt_type == "RADIO",
        "heading": math.degrees(unit.heading),
        "route": [_waypoint(point, unit.x - leader.x, unit.y - leader.y, flies) for point in points],
        "group": group.name,
        "seat": unit.skill in ("Client", "Player"),
        "late": group.late,
        "start_time": group.start_time,
    }


def _waypoint(point: MizPoint, north: float, east: float, flies: bool) -> dict[str, Any]:
    lands = point.type.startswith("Land")
    return {
        "x": point.x + north,
        "y": (0 if lands else point.alt) if flies else None,
        "z": point.y + east,
        "speed": point.speed,
        "above_ground": lands or point.alt_type == "RADIO",
    }


def _zone(zone: MizZone, index: int) -> dict[str, Any]:
    corners = [{"x": corner.x, "z": corner.y} for corner in zone.corners]
    radius = 0 if corners else zone.radius
    return {
        "name": zone.name or f"zone {index}",
        "x": zone.x,
        "z": zone.y,
        "radius": radius,
        "corners": corners,
    }
