"""The ground."""


class Terrain:
    """Flat, at sea level."""

    def height(self, x: float, z: float) -> float:
        return 0.0

    def visible(self, ax: float, ay: float, az: float, bx: float, by: float, bz: float) -> bool:
        return ay >= 0 and by >= 0
