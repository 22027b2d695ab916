"""The heights that a live game has given, kept for each theatre.

Format 1: `terrain-1/THEATRE/ROW_COLUMN.f32` holds 65 by 65 little-endian floats, 125 m apart. Its rows run north
from x = 8,000 ROW, and its columns east from z = 8,000 COLUMN.
"""

import contextlib
import os
import re

from hardpoint import patiently
from hardpoint_plugins.arrays import Float32s, np
from hardpoint_plugins.dcs.catalogue.cache import cache_folder
from hardpoint_plugins.link import Tiles
from hardpoint_plugins.world import Terrain

CELL_METRES, POINTS = 125, 65
_FILE = re.compile(r"(-?\d{1,3})_(-?\d{1,3})\.f32")


class TerrainCache(Tiles):
    def __init__(self, theatre: str) -> None:
        super().__init__(CELL_METRES)
        self.theatre = theatre
        self.folder = cache_folder() / "terrain-1" / (re.sub(r"\W", "_", theatre)[:100] or "_")

    def add(self, tile: tuple[int, int], heights: Float32s) -> None:
        super().add(tile, heights)
        file = self.folder / f"{tile[0]}_{tile[1]}.f32"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            heights.astype("<f4").tofile(partial := file.with_suffix(f".{os.getpid()}"))
            patiently(partial.replace, file)
        except OSError as error:
            self.problem = f"the terrain cannot be kept in {self.folder} ({error.strerror}). Set HARDPOINT_CACHE_DIR."

    def terrain(self) -> Terrain:
        if not self.tiles:
            self._read()
        return super().terrain()

    def _read(self) -> None:
        """A damaged file is left out, and so is sampled again."""
        for file in self.folder.glob("*.f32"):
            with contextlib.suppress(OSError, ValueError):
                heights = np.fromfile(file, "<f4").reshape(POINTS, POINTS)
                if (name := _FILE.fullmatch(file.name)) and np.abs(heights).max() < 1e5:
                    self.tiles[int(name[1]), int(name[2])] = heights
