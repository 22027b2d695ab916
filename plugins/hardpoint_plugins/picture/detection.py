"""Works out one view: a side's own units, and the others that its radars detect."""

from collections.abc import Mapping, Sequence
from time import perf_counter

import numpy as np

from hardpoint_plugins.picture.records import Contact, Symbol
from hardpoint_plugins.world import Terrain, Unit

HORIZON = 4120.0
"""Metres to the radar horizon, for each root metre of height: an earth of 4/3 its size, for refraction."""
MAST_METRES, TARGET_METRES = 10.0, 2.0
Labels = Mapping[str, tuple[Symbol, str]]
"""The symbols and labels that one view's controllers have set, by unit."""


def compute_view(
    units: Sequence[Unit], terrain: Terrain, side: str, radar: str | None, labels: Labels
) -> tuple[tuple[Contact, ...], dict[str, float]]:
    """The contacts, and the seconds that each step took. The side "all" sees everything, as blue would mark it."""
    began = perf_counter()
    own = [unit for unit in units if side in (unit.side, "all")]
    others = [unit for unit in units if side not in (unit.side, "all")]
    radars = [unit for unit in own if unit.detection_range and radar in (None, unit.name)]
    seconds = {"radar": 0.0, "terrain": 0.0}
    detected = _detect(radars, others, terrain, seconds) if radars and others else []
    contacts = [_contact(unit, side, labels, True) for unit in own]
    contacts += [_contact(unit, side, labels, False) for unit in detected]
    seconds["filtering"] = perf_counter() - began - seconds["radar"] - seconds["terrain"]
    return tuple(contacts), seconds


def usual_symbol(side: str, viewer: str) -> Symbol:
    return (
        "friend" if side == ("blue" if viewer == "all" else viewer) else "neutral" if side == "neutral" else "hostile"
    )


def _detect(radars: list[Unit], others: list[Unit], terrain: Terrain, seconds: dict[str, float]) -> list[Unit]:
    places = np.array([(unit.position.x, unit.position.y, unit.position.z) for unit in others])
    tops = places + np.array((0, TARGET_METRES, 0))
    horizons = HORIZON * np.sqrt(np.maximum(tops[:, 1], 0))
    unseen = np.arange(len(others))
    for radar in radars:
        began, here = perf_counter(), radar.position
        squares = (places[unseen] - (here.x, here.y, here.z)) ** 2
        level = squares[:, 0] + squares[:, 2]
        horizon = horizons[unseen] + HORIZON * max(here.y + MAST_METRES, 0) ** 0.5
        candidates = np.flatnonzero((level + squares[:, 1] <= radar.detection_range**2) & (level <= horizon**2))
        tested = perf_counter()
        rays = np.empty((len(candidates), 6))
        rays[:, :3], rays[:, 3:] = (here.x, here.y + MAST_METRES, here.z), tops[unseen[candidates]]
        unseen = np.delete(unseen, candidates[np.array(terrain.visible_all(rays), dtype=bool)])
        seconds["radar"] += tested - began
        seconds["terrain"] += perf_counter() - tested
    hidden = set(unseen.tolist())
    return [unit for index, unit in enumerate(others) if index not in hidden]


def _contact(unit: Unit, viewer: str, labels: Labels, own: bool) -> Contact:
    symbol, label = labels.get(unit.name) or (usual_symbol(unit.side, viewer), "")
    return Contact(
        unit.name, unit.side, unit.kind, unit.type, unit.position, unit.velocity, unit.heading, symbol, label,
        unit.player if own else None, unit.detection_range if own else None,
    )  # fmt: skip
