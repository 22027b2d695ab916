"""The ground. Only this file is loaded for a flat world, which so never imports Numba."""

from collections.abc import Sequence

Ray = tuple[float, float, float, float, float, float]
"""x, y, z of one end, then of the other."""
GRAZE = 0.01
"""A line may dip this far into the ground and still be clear, so that a point on the ground can be seen."""


class Terrain:
    """Flat, at sea level."""

    def height(self, x: float, z: float) -> float:
        return 0.0

    def heights(self, points: Sequence[tuple[float, float]]) -> list[float]:
        return [0.0] * len(points)

    def visible(self, ax: float, ay: float, az: float, bx: float, by: float, bz: float) -> bool:
        return min(ay, by) >= -GRAZE

    def visible_all(self, rays: Sequence[Ray]) -> list[bool]:
        return [self.visible(*ray) for ray in rays]
