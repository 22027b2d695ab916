"""Terrain that has heights."""

from collections.abc import Sequence

import numpy as np

from hardpoint_plugins.world.terrain import Rays, Terrain, kernel
from hardpoint_plugins.world.terrain.grid import Grid


class Relief(Terrain):
    """Off the grid is sea level."""

    def __init__(self, grid: Grid) -> None:
        self._heights = np.ascontiguousarray(grid.heights, dtype=np.float32)
        self.grid = grid._replace(heights=self._heights)
        self._frame = np.array([grid.south, grid.west, 1 / grid.row_metres, 1 / grid.column_metres])
        self._pyramid, self._levels = kernel.build_pyramid(self._heights)
        # Numba's first call on each function sets up more, and that must not land in a frame.
        self.height(0, 0), self.heights([]), self.visible(0, 0, 0, 0, 0, 0), self.visible_all([])

    def height(self, x: float, z: float) -> float:
        return kernel.height(self._heights, self._frame, x, z)

    def heights(self, points: Sequence[tuple[float, float]]) -> list[float]:
        array = np.ascontiguousarray(points, dtype=float).reshape(-1, 2)
        heights: list[float] = kernel.height_all(self._heights, self._frame, array).tolist()
        return heights

    def visible(self, ax: float, ay: float, az: float, bx: float, by: float, bz: float) -> bool:
        return kernel.visible(self._heights, self._frame, self._pyramid, self._levels, ax, ay, az, bx, by, bz)

    def visible_all(self, rays: Rays) -> list[bool]:
        array = np.ascontiguousarray(rays, dtype=float).reshape(-1, 6)
        clear: list[bool] = kernel.visible_all(self._heights, self._frame, self._pyramid, self._levels, array).tolist()
        return clear
