"""What the map shows of the earth, in the world's metres: outlines, a graticule, airfields, and where a point is."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hardpoint_plugins.console.worker.client import message
from hardpoint_plugins.dcs import airfields_on
from hardpoint_plugins.world import mgrs, outlines_in, projector

Points = NDArray[np.float64]

DETAIL = 1200
"""A chart's reach, divided by the least distance that it shows."""
GRATICULE_MINUTES = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800)
MOST_LINES = 24


@lru_cache(maxsize=64)
def chart_message(projection: str, x: float, z: float, reach: float) -> bytes:
    """For the square that reaches so far each way from a point. It is slow, so call it in a thread."""
    found = outlines_in(projection, x - reach, z - reach, x + reach, z + reach, smallest=8 * reach / DETAIL)
    thinned = [(kind, _thinned(points, reach / DETAIL)) for kind, points in found or ()]
    outlines = [{"kind": kind, "points": _flat(points)} for kind, points in thinned if len(points) > 1]
    # Not the mission's own list, whose helipads are a side's secret.
    fields: list[dict[str, Any]] = [{"name": name, "x": at[0], "z": at[1]} for name, *at in airfields_on(projection)]
    return message(
        "chart", x=x, z=z, reach=reach,
        outlines=None if found is None else outlines,
        graticule=list(_graticule(projection, x, z, reach)),
        airfields=[field for field in fields if max(abs(field["x"] - x), abs(field["z"] - z)) < reach],
    )  # fmt: skip


def where(projection: str, x: float, z: float) -> dict[str, Any] | None:
    """None for a point that is off the earth."""
    project = projector(projection)
    longitude, latitude = project(z, x, inverse=True)
    if not math.isfinite(longitude + latitude):
        return None
    convergence = project.get_factors(longitude, latitude).meridian_convergence
    grid = mgrs.mgrs_text(projection, x, z)
    return {"latitude": latitude, "longitude": longitude, "mgrs": grid, "convergence": convergence}


def _thinned(points: Points, least: float) -> Points:
    """Without points that fall in the same small square as the one before."""
    moved = np.diff(np.floor(points / least), axis=0).any(axis=1)
    return points[np.concatenate(([True], moved))]


def _flat(points: Points) -> list[int]:
    flat: list[int] = points.round().astype(np.int64).ravel().tolist()
    return flat


def _graticule(projection: str, x: float, z: float, reach: float) -> Iterator[dict[str, Any]]:
    project, across = projector(projection), np.linspace(-reach, reach, 17)
    east, north = np.meshgrid(z + across, x + across)
    degrees = np.column_stack(project(east.ravel(), north.ravel(), inverse=True))
    degrees = degrees[np.isfinite(degrees).all(axis=1)]
    if not len(degrees):
        return
    middle = degrees[len(degrees) // 2, 0]
    degrees[:, 0] = (degrees[:, 0] - middle + 180) % 360 + middle - 180  # in one piece, even across 180 degrees
    low, high = degrees.min(axis=0), degrees.max(axis=0)
    for axis, name in enumerate(("longitude", "latitude")):
        step = next(each / 60 for each in GRATICULE_MINUTES if (high - low)[axis] * 60 / each <= MOST_LINES)
        for number in range(math.ceil(low[axis] / step), math.floor(high[axis] / step) + 1):
            line = np.linspace(low, high, 65)
            line[:, axis] = number * step
            metres = np.column_stack(project(*line.T)[::-1])
            points = _flat(metres[np.isfinite(metres).all(axis=1)])
            yield {"axis": name, "degrees": (number * step + 180) % 360 - 180, "points": points}
