"""Tells water from land. A place is land if a line due east from it crosses an odd number of shores."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache

from hardpoint_plugins.arrays import np
from hardpoint_plugins.world.outlines import Points, projector, read_sheet
from hardpoint_plugins.world.records import Zone

DRY_METRES = 2000
"""Round an airfield, since some stand on ground that was won from the sea after the shores were surveyed."""
_CELLS_PER_DEGREE = 8


class Water:
    def __init__(self, warn: Callable[[str], None], places: Sequence[Zone]) -> None:
        self._warn = warn
        self._warned: set[str] = set()
        self._places = [(place.x, place.z) for place in places]
        self._airfields: dict[str, list[tuple[float, float]]] = {}
        """Those of the last projection that was asked about."""
        self.find_airfields: Callable[[], list[tuple[float, float]] | None] = lambda: None
        """For a plugin that knows the present map's. With None, they are the scenario's."""

    def covers(self, projection: str | None, x: float, z: float) -> bool:
        if projection is None:
            return self._unknown("this world has no map projection. A .miz, a recording or SRTM terrain gives it one.")
        if read_sheet("gshhs") is None:
            return self._unknown('the coastlines are not installed. Run pip install ".[dcs]" in the clone.')
        longitude, latitude = projector(projection)(z, x, inverse=True)
        if not math.isfinite(longitude + latitude) or _is_land(longitude, latitude):
            return False
        if projection not in self._airfields:
            found = self.find_airfields()
            self._airfields = {projection: sorted(self._places if found is None else found)}
        fields = self._airfields[projection]
        near = fields[bisect_right(fields, (x - DRY_METRES,)) : bisect_right(fields, (x + DRY_METRES,))]
        return not any(math.dist(field, (x, z)) < DRY_METRES for field in near)

    def _unknown(self, reason: str) -> bool:
        if reason not in self._warned:
            self._warned.add(reason)
            self._warn(f"everywhere counts as land, since {reason}")
        return False


def _is_land(longitude: float, latitude: float) -> bool:
    ends, edges = _cell(math.floor(longitude * _CELLS_PER_DEGREE), math.floor(latitude * _CELLS_PER_DEGREE))
    crossed = bisect_right(ends, latitude)
    for x0, y0, x1, y1 in edges:
        if (y0 <= latitude) != (y1 <= latitude) and longitude < x0 + (x1 - x0) * (latitude - y0) / (y1 - y0):
            crossed += 1
    return crossed % 2 == 1


@lru_cache(maxsize=16_384)
def _cell(column: int, row: int) -> tuple[list[float], list[list[float]]]:
    """The sorted latitudes at which shores east of a cell end, and the edges in the cell itself.

    An edge to the east is crossed if just one of its ends is south of the line, so ends that two edges share cancel.
    """
    edges = _band(row)
    beyond = np.minimum(edges[:, 0], edges[:, 2]) > (column + 1) / _CELLS_PER_DEGREE
    within = ~beyond & (np.maximum(edges[:, 0], edges[:, 2]) >= column / _CELLS_PER_DEGREE)
    ends, counts = np.unique(edges[beyond, 1::2], return_counts=True)
    return ends[counts % 2 == 1].tolist(), edges[within].tolist()


@lru_cache(maxsize=256)
def _band(row: int) -> Points:
    """The edges that reach a row of cells, each as the longitude and latitude of both its ends."""
    shores = read_sheet("gshhs")
    assert shores
    latitudes = shores.points[:, 1]
    south, north = latitudes < row / _CELLS_PER_DEGREE, latitudes > (row + 1) / _CELLS_PER_DEGREE
    reach = ~((south[:-1] & south[1:]) | (north[:-1] & north[1:]))
    reach[shores.starts[1:] - 1] = False  # no edge joins one outline to the next
    at = np.flatnonzero(reach)
    return np.hstack((shores.points[at], shores.points[at + 1])).astype(np.float64)
