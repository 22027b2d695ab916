"""The one radar model: range, the horizon, and the ground in between."""

from collections.abc import Sequence
from time import perf_counter

from hardpoint_plugins.arrays import np
from hardpoint_plugins.world.records import Unit
from hardpoint_plugins.world.terrain import Terrain

HORIZON = 4120.0
"""Metres to the radar horizon, for each root metre of height: an earth of 4/3 its size, for refraction."""
MAST_METRES, TARGET_METRES = 10.0, 2.0


def detect(
    radars: Sequence[Unit], others: Sequence[Unit], terrain: Terrain, seconds: dict[str, float] | None = None
) -> list[Unit]:
    """Those of `others` that any of `radars` sees. It adds the time taken to `seconds`, as `radar` and `terrain`."""
    radars = [unit for unit in radars if unit.detection_range and unit.emitting]
    if not (radars and others):
        return []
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
        if seconds is not None:
            seconds["radar"] += tested - began
            seconds["terrain"] += perf_counter() - tested
    hidden = set(unseen.tolist())
    return [unit for index, unit in enumerate(others) if index not in hidden]
