"""The ground. A flat world never loads the kernel, and so never imports Numba."""

from collections.abc import Sequence

from hardpoint_plugins.arrays import Float64s, np
from hardpoint_plugins.world.terrain.grid import Grid

Rays = Sequence[tuple[float, float, float, float, float, float]] | Float64s
"""For each, x, y, z of one end, then of the other."""
GRAZE = 0.01
"""A line may dip this far into the ground and still be clear, so that a point on the ground can be seen."""


class Terrain:
    """Flat, at sea level."""

    grid: Grid | None = None
    projection: str | None = None
    """Where on earth it lies, if it is real ground that gives the world its origin."""

    @staticmethod
    def of(grid: Grid | None) -> "Terrain":
        if grid is None:
            return Terrain()
        from hardpoint_plugins.world.terrain.relief import Relief

        return Relief(grid)

    @staticmethod
    def prepare() -> None:
        """Load the kernel now, for heights that will come while frames are running."""
        Terrain.of(Grid(np.zeros((2, 2)), 0, 0, 1, 1))

    def height(self, x: float, z: float) -> float:
        return 0.0

    def heights(self, points: Sequence[tuple[float, float]]) -> list[float]:
        return [0.0] * len(points)

    def visible(self, ax: float, ay: float, az: float, bx: float, by: float, bz: float) -> bool:
        return min(ay, by) >= -GRAZE

    def visible_all(self, rays: Rays) -> list[bool]:
        clear: list[bool] = (np.reshape(rays, (-1, 6))[:, [1, 4]].min(axis=1) >= -GRAZE).tolist()
        return clear
