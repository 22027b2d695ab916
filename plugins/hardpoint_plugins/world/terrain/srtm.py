"""SRTM `.hgt` tiles: big-endian 16-bit heights, north row first, named for their south-west corner."""

import math
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardpoint import MissionError, Place
from hardpoint_plugins.world.terrain.grid import Grid

SIDES = {2 * side * side: side for side in (1201, 3601)}
VOID = -32768
MOST_POINTS = 120_000_000
_NAME = re.compile(r"([NS])(\d\d)([EW])(\d\d\d)(?!\d)", re.IGNORECASE)


class SrtmTiles(NamedTuple):
    """One or more tiles as one grid. Rows run northward from `latitude`."""

    heights: NDArray[np.float32]
    latitude: int
    longitude: int
    per_degree: int

    def as_grid(self) -> Grid:
        """With the south-west corner as the origin, and cells at their WGS84 size for the middle latitude."""
        middle = math.radians(self.latitude + (len(self.heights) - 1) / self.per_degree / 2)
        squeeze = 1 - 0.00669438 * math.sin(middle) ** 2
        degree = math.radians(6378137) / math.sqrt(squeeze) / self.per_degree
        return Grid(self.heights, 0, 0, degree * (1 - 0.00669438) / squeeze, degree * math.cos(middle))

    def projection(self) -> str:
        """The PROJ string of `as_grid`."""
        grid = self.as_grid()
        radius = math.degrees(grid.row_metres * self.per_degree)
        true_at = math.degrees(math.acos(min(1, grid.column_metres / grid.row_metres)))
        return f"+proj=eqc +lat_0={self.latitude} +lon_0={self.longitude} +lat_ts={true_at} +R={radius}"


def read_tiles(paths: Sequence[Path]) -> SrtmTiles:
    """Where the tiles leave gaps in their rectangle, there is sea."""
    tiles = [_read_tile(path) for path in paths]
    cells = tiles[0].per_degree
    south, west = min(tile.latitude for tile in tiles), min(tile.longitude for tile in tiles)
    rows = (max(tile.latitude for tile in tiles) - south + 1) * cells + 1
    columns = (max(tile.longitude for tile in tiles) - west + 1) * cells + 1
    if rows * columns > MOST_POINTS:
        raise MissionError("the tiles span too large an area; use fewer, or neighbouring ones.", Place(str(paths[-1])))
    heights = np.zeros((rows, columns), dtype=np.float32)
    for path, tile in zip(paths, tiles, strict=True):
        if tile.per_degree != cells:
            raise MissionError(f"has another resolution than {paths[0].name}; use tiles of one size.", Place(str(path)))
        row, column = (tile.latitude - south) * cells, (tile.longitude - west) * cells
        heights[row : row + cells + 1, column : column + cells + 1] = tile.heights
    return SrtmTiles(heights, south, west, cells)


def _read_tile(path: Path) -> SrtmTiles:
    place = Place(str(path))
    try:
        name, data = _read(path, place)
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, ValueError) as error:
        raise MissionError(f"cannot be read ({error}). Download the tile again.", place) from None
    corner = _NAME.match(name) or _NAME.match(path.name)
    if corner is None or int(corner[2]) > 89 or int(corner[4]) > 180:
        raise MissionError(
            "is not named for its south-west corner. Call it N or S and two digits, then E or W and three, "
            "as in N44W072.hgt.",
            place,
        )
    if len(data) not in SIDES:
        valid = " or ".join(f"{size:,} ({side} square)" for size, side in SIDES.items())
        raise MissionError(f"has {len(data):,} bytes, but a tile has {valid}. Download it again.", place)
    side = SIDES[len(data)]
    heights = np.frombuffer(data, dtype=">i2").reshape(side, side)[::-1].astype(np.float32)
    latitude = int(corner[2]) * (1 if corner[1] in "Nn" else -1)
    longitude = int(corner[4]) * (1 if corner[3] in "Ee" else -1)
    return SrtmTiles(_fill_voids(heights, heights == VOID), latitude, longitude, side - 1)


def _read(path: Path, place: Place) -> tuple[str, bytes]:
    with path.open("rb") as file:
        zipped = file.read(4) == b"PK\x03\x04"
        file.seek(0)
        if not zipped:
            return path.name, file.read(max(SIDES) + 1)
        with zipfile.ZipFile(file) as archive:
            names = [name for name in archive.namelist() if name.lower().endswith(".hgt") and "._" not in name]
            if len(names) != 1:
                raise MissionError(f"holds {len(names)} .hgt files; a zipped tile holds one.", place)
            with archive.open(names[0]) as member:
                return Path(names[0]).name, member.read(max(SIDES) + 1)


def _fill_voids(heights: NDArray[np.float32], void: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Bridge each void from its rims: the mean of a north-south and an east-west line across it."""
    while void.any() and not void.all():
        total, count = np.zeros_like(heights), np.zeros_like(heights)
        for grid, missing, sums, counts in ((heights, void, total, count), (heights.T, void.T, total.T, count.T)):
            for line in np.flatnonzero(missing.any(axis=1) & ~missing.all(axis=1)):
                gaps, known = np.flatnonzero(missing[line]), np.flatnonzero(~missing[line])
                sums[line, gaps] += np.interp(gaps, known, grid[line, known])
                counts[line, gaps] += 1
        filled = count > 0
        heights[filled] = total[filled] / count[filled]
        void = void & ~filled
    heights[void] = 0
    return heights
