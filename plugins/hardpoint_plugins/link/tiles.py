"""The heights that a live game has given, in square tiles, and the terrain that they make."""

from hardpoint_plugins.arrays import Float32s, np
from hardpoint_plugins.world import Grid, Terrain

CELLS = 64
POINTS = CELLS + 1
MOST_POINTS = 25_000_000
"""Tiles that span more are used at every second point, or every fourth."""
Tile = tuple[int, int]


class Tiles:
    """A tile has 65 by 65 points. Its rows run north, and its columns east. A subclass may keep them in files."""

    def __init__(self, cell_metres: int) -> None:
        self.cell_metres, self.tile_metres = cell_metres, CELLS * cell_metres
        self.tiles: dict[Tile, Float32s] = {}
        self.problem: str | None = None
        """Why they cannot be kept."""

    def add(self, tile: Tile, heights: Float32s) -> None:
        self.tiles[tile] = heights

    def terrain(self) -> Terrain:
        """Where there is no tile, it is at sea level."""
        return Terrain.of(self._grid() if self.tiles else None)

    def _grid(self) -> Grid:
        rows, columns = zip(*self.tiles, strict=True)
        south, west, step = min(rows), min(columns), 1
        spans = max(rows) - south + 1, max(columns) - west + 1
        while step < CELLS and spans[0] * spans[1] * (CELLS // step) ** 2 > MOST_POINTS:
            step *= 2
        cells = CELLS // step
        heights = np.zeros((spans[0] * cells + 1, spans[1] * cells + 1), dtype=np.float32)
        for (row, column), tile in self.tiles.items():
            north, east = (row - south) * cells, (column - west) * cells
            heights[north : north + cells + 1, east : east + cells + 1] = tile[::step, ::step]
        return Grid(
            heights, south * self.tile_metres, west * self.tile_metres, self.cell_metres * step, self.cell_metres * step
        )
