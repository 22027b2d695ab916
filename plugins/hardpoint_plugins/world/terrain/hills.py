"""Seeded hills: a few layers of smooth noise, sloping down to the sea at the edges."""

import numpy as np
from numpy.typing import NDArray

from hardpoint_plugins.world.terrain.grid import Grid

CELL_METRES = 100.0
MOST_CELLS = 2000
WAVELENGTHS = (4000, 2000, 1000, 500)
SHORE_METRES = 2000


def make_hills(highest: float, seed: int, size: float, centre_x: float, centre_z: float) -> Grid:
    cells = min(MOST_CELLS, round(size / CELL_METRES))
    along = np.linspace(0, size, cells + 1)
    random = np.random.Generator(np.random.PCG64(seed % 2**64))
    noise = np.zeros((cells + 1, cells + 1))
    for wavelength in WAVELENGTHS:
        weights = _smoothing(along / max(wavelength, 2 * size / cells))
        noise += wavelength * (weights @ random.random((weights.shape[1],) * 2) @ weights.T)
    shore = np.clip(np.minimum(along, size - along) / min(SHORE_METRES, size / 4), 0, 1)
    heights = (noise - noise.min()) ** 2 * np.outer(shore, shore)
    # Rounded, so that machines whose matrix products differ in the last bit agree on the ground.
    heights = np.round(heights * (highest / heights.max()) * 16) / 16
    return Grid(heights, centre_x - size / 2, centre_z - size / 2, size / cells, size / cells)


def _smoothing(positions: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each position, its share of each knot."""
    distance = np.clip(np.abs(positions[:, None] - np.arange(int(positions[-1]) + 2)), 0, 1)
    shares: NDArray[np.float64] = 1 - distance * distance * (3 - 2 * distance)
    return shares
