"""The terrain, in a file that the worker reads."""

import shutil
import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np

from hardpoint_plugins.world import Grid, Terrain

LEAST_SECONDS_BETWEEN_WRITES = 5


class GroundFile:
    def __init__(self, terrain: Terrain, path: str | None = None) -> None:
        """`path` is a crashed host's."""
        self.terrain = self._written = terrain
        """Set it, and `rewritten` will be true once the file has it."""
        self.path = Path(path) if path else Path(tempfile.mkdtemp(prefix="hardpoint-"), "terrain.npz")
        self._thread = ThreadPoolExecutor(1, "hardpoint-console")
        self._writing: Future[None] | None = None
        self._write_at = 0.0
        self._write(terrain.grid)

    def rewritten(self) -> bool:
        if self._writing and self._writing.done():
            failed, self._writing = self._writing.exception(), None
            self._written = Terrain() if failed else self._written  # so that it is tried again
            return not failed
        if self.terrain is not self._written and not self._writing and time.monotonic() >= self._write_at:
            self._written, self._write_at = self.terrain, time.monotonic() + LEAST_SECONDS_BETWEEN_WRITES
            self._writing = self._thread.submit(self._write, self.terrain.grid)
        return False

    def close(self) -> None:
        self._thread.shutdown()
        shutil.rmtree(self.path.parent, ignore_errors=True)

    def _write(self, grid: Grid | None) -> None:
        if grid is None:
            self.path.unlink(missing_ok=True)
        else:
            np.savez(partial := self.path.with_stem("partial"), heights=grid.heights, frame=grid[1:])
            partial.replace(self.path)


def read_ground(path: str) -> Terrain:
    try:
        with np.load(path) as saved:
            return Terrain.of(Grid(saved["heights"], *saved["frame"].tolist()))
    except FileNotFoundError:
        return Terrain()
