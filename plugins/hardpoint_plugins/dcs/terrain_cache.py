"""The heights that a live game has given, kept for each theatre.

Format 1: `terrain-1/THEATRE/ROW_COLUMN.f32` holds 65 by 65 little-endian floats, 125 m apart. Its rows run north
from x = 8,000 ROW, and its columns east from z = 8,000 COLUMN.
"""

import contextlib
import os
import re
from pathlib import Path
from time import perf_counter

import click
import numpy as np
from numpy.typing import NDArray

from hardpoint_plugins.world import Grid, Terrain

CELL_METRES, CELLS = 125, 64
POINTS, TILE_METRES = CELLS + 1, CELLS * CELL_METRES
FARTHEST_TILE = 250
MOST_POINTS = 25_000_000
"""Tiles that span more are used at every second point, or every fourth."""
Tile = tuple[int, int]
_FILE = re.compile(r"(-?\d{1,3})_(-?\d{1,3})\.f32")


def cache_folder() -> Path:
    return Path(os.environ.get("HARDPOINT_CACHE_DIR") or click.get_app_dir("hardpoint"))


class TerrainCache:
    def __init__(self, theatre: str) -> None:
        self.theatre = theatre
        self.folder = cache_folder() / "terrain-1" / (re.sub(r"\W", "_", theatre)[:100] or "_")
        self.tiles: dict[Tile, NDArray[np.float32]] = {}
        self.problem: str | None = None
        self.build_seconds = 0.0

    def add(self, tile: Tile, heights: NDArray[np.float32]) -> None:
        self.tiles[tile] = heights
        file = self.folder / f"{tile[0]}_{tile[1]}.f32"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            heights.astype("<f4").tofile(partial := file.with_suffix(f".{os.getpid()}"))
            partial.replace(file)
        except OSError as error:
            self.problem = f"the terrain cannot be kept in {self.folder} ({error.strerror}). Set HARDPOINT_CACHE_DIR."

    def terrain(self) -> Terrain:
        """Where there is no tile, it is at sea level."""
        began = perf_counter()
        if not self.tiles:
            self._read()
        terrain = Terrain.of(self._grid() if self.tiles else None)
        self.build_seconds = perf_counter() - began
        return terrain

    def _read(self) -> None:
        """A damaged file is left out, and so is sampled again."""
        for file in self.folder.glob("*.f32"):
            with contextlib.suppress(OSError, ValueError):
                heights = np.fromfile(file, "<f4").reshape(POINTS, POINTS)
                if (name := _FILE.fullmatch(file.name)) and np.abs(heights).max() < 1e5:
                    self.tiles[int(name[1]), int(name[2])] = heights

    def _grid(self) -> Grid:
        rows, columns = zip(*self.tiles, strict=True)
        south, west, step = min(rows), min(columns), 1
        spans = max(rows) - south + 1, max(columns) - west + 1
        while spans[0] * spans[1] * (CELLS // step) ** 2 > MOST_POINTS:
            step *= 2
        cells = CELLS // step
        heights = np.zeros((spans[0] * cells + 1, spans[1] * cells + 1), dtype=np.float32)
        for (row, column), tile in self.tiles.items():
            north, east = (row - south) * cells, (column - west) * cells
            heights[north : north + cells + 1, east : east + cells + 1] = tile[::step, ::step]
        return Grid(heights, south * TILE_METRES, west * TILE_METRES, CELL_METRES * step, CELL_METRES * step)
