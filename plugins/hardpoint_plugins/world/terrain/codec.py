"""Terrain as a journal stores it. A survey is told again as it grows, so each block of heights is stored once."""

import hashlib
import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Annotated, NamedTuple

import msgspec

from hardpoint_plugins.arrays import Array, np
from hardpoint_plugins.world.terrain import Terrain
from hardpoint_plugins.world.terrain.grid import Grid

BLOCK = 64
MOST_POINTS = 128_000_000
"""More than any terrain that the world loads."""
_Length = Annotated[int, msgspec.Meta(ge=2, le=MOST_POINTS)]
_Offset = Annotated[int, msgspec.Meta(ge=0, lt=BLOCK)]


class _PackedGrid(NamedTuple):
    frame: tuple[int | float, int | float, int | float, int | float]
    """The fields of `Grid` after its heights."""
    shape: tuple[_Length, _Length]
    offsets: tuple[_Offset, _Offset]
    """How many rows and columns the first block lacks. Blocks keep their place on the map as the grid grows."""
    blocks: list[bytes | int]
    """Row by row: float32 heights with all their lowest bytes first, or the number of a block that has the same.
    Blocks are numbered through the grid before, and then through this one."""


class TerrainCodec:
    def __init__(self) -> None:
        self._digests: list[bytes] = []
        self._blocks: list[Array] = []

    def pack(self, terrain: Terrain) -> object:
        return terrain.projection, None if terrain.grid is None else self._pack_grid(terrain.grid)

    def unpack(self, packed: object) -> Terrain:
        projection, grid = msgspec.convert(packed, tuple[str | None, _PackedGrid | None], builtin_types=(bytes,))
        terrain = Terrain.of(None if grid is None else self._unpack_grid(grid))
        terrain.projection = projection
        return terrain

    def _pack_grid(self, grid: Grid) -> object:
        offsets = round(grid.south / grid.row_metres) % BLOCK, round(grid.west / grid.column_metres) % BLOCK
        known = {digest: number for number, digest in enumerate(self._digests)}
        first, self._digests = len(self._digests), []
        blocks: list[bytes | int] = []
        for number, block in enumerate(_blocks_of(grid.heights, offsets), first):
            heights = np.ascontiguousarray(block, "<f4")
            self._digests.append(digest := hashlib.sha256(heights.data).digest())
            same = known.setdefault(digest, number)
            blocks.append(heights.view(np.uint8).reshape(-1, 4).T.tobytes() if same == number else same)
        return grid[1:], grid.heights.shape, offsets, blocks

    def _unpack_grid(self, packed: _PackedGrid) -> Grid:
        if math.prod(packed.shape) > MOST_POINTS:
            raise ValueError(f"the ground has more than {MOST_POINTS:,} heights")
        if not all(map(math.isfinite, packed.frame)) or min(packed.frame[2:]) < 1e-6:
            raise ValueError("the ground has no place on the map")
        counts = (math.ceil(sum(pair) / BLOCK) for pair in zip(packed.shape, packed.offsets, strict=True))
        if math.prod(counts) != len(packed.blocks):
            raise ValueError("the ground's blocks do not fill it")
        heights = np.empty(packed.shape, np.float32)
        known = list(self._blocks)
        for block, stored in zip(_blocks_of(heights, packed.offsets), packed.blocks, strict=True):
            if isinstance(stored, bytes) and len(stored) == block.nbytes:
                block[:] = np.frombuffer(stored, np.uint8).reshape(4, -1).T.copy().view("<f4").reshape(block.shape)
            elif isinstance(stored, int) and 0 <= stored < len(known) and known[stored].size == block.size:
                block[:] = known[stored].reshape(block.shape)
            else:
                raise ValueError("a block of the ground does not fit")
            known.append(block)
        self._blocks = known[len(self._blocks) :]
        return Grid(heights, *packed.frame)


def _blocks_of(heights: Array, offsets: tuple[int, int]) -> Iterator[Array]:
    spans = (
        [slice(*ends) for ends in pairwise([0, *range(BLOCK - offset, length, BLOCK), length])]
        for length, offset in zip(heights.shape, offsets, strict=True)
    )
    return (heights[span] for span in product(*spans))
