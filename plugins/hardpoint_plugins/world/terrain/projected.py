"""Lays SRTM tiles under a world that has a map projection of its own."""

import numpy as np
import pyproj

from hardpoint_plugins.world.terrain.grid import Grid
from hardpoint_plugins.world.terrain.relief import Relief
from hardpoint_plugins.world.terrain.srtm import SrtmTiles


def project(tiles: SrtmTiles, projection: str) -> Grid:
    """Sample the tiles again on a grid of the map's metres, with cells of about their own size."""
    mapped, cell = pyproj.Proj(projection), 1 / tiles.per_degree
    by_degrees = Relief(Grid(tiles.heights, tiles.latitude, tiles.longitude, cell, cell))
    rows, columns = tiles.heights.shape
    outline = np.meshgrid(
        tiles.longitude + np.linspace(0, (columns - 1) * cell, 20),
        tiles.latitude + np.linspace(0, (rows - 1) * cell, 20),
    )
    east, north = mapped(*outline)
    xs, zs = np.linspace(north.min(), north.max(), rows), np.linspace(east.min(), east.max(), columns)
    heights = np.empty((rows, columns), dtype=np.float32)
    for row, x in enumerate(xs):
        longitudes, latitudes = mapped(zs, np.full(columns, x), inverse=True)
        heights[row] = by_degrees.heights(np.column_stack([latitudes, longitudes]))  # type: ignore[arg-type]
    return Grid(heights, xs[0], zs[0], xs[1] - xs[0], zs[1] - zs[0])
