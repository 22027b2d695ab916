"""Asks the game for the ground around the units, a row at a time, and gives the world what it has so far."""

import heapq
import itertools
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.link.wire import Command
from hardpoint_plugins.dcs.terrain_cache import CELL_METRES, FARTHEST_TILE, POINTS, TILE_METRES, TerrainCache, Tile
from hardpoint_plugins.world import Mirror, Terrain, Unit, World

ROWS_AT_ONCE, UNITS_AT_ONCE = 5, 20
LEAST_SECONDS_BETWEEN_BUILDS = 1.0


class Surveyor:
    def __init__(self, hp: PluginHandle, radius: Callable[[], float]) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._radius = radius
        self._thread = ThreadPoolExecutor(1, "hardpoint-terrain")
        """Files and whole grids are its work. NumPy lets go of the GIL for both."""
        self._cache: TerrainCache | None = None
        self._building: Future[Terrain] | None = None
        self._build_at, self._grown, self._warned = 0.0, False, False
        self._have: set[Tile] | None = None
        """None until the cache has been read."""
        self.start_over()

    def turn_to(self, theatre: str, mirror: Mirror) -> None:
        if self._cache is None or self._cache.theatre != theatre:
            self._cache, self._have = TerrainCache(theatre), None
            self._building = self._thread.submit(self._cache.terrain)
            mirror.set_terrain(Terrain())

    def start_over(self) -> None:
        self._wanted: list[tuple[int, int, Tile]] = []
        self._looked_from: set[tuple[bool, Tile]] = set()
        self._names: Iterator[str] = iter(())
        self._asking: Iterator[Command] = iter(())
        self._rows: list[list[int]] = []
        self._tile: Tile | None = None

    def tend(self, mirror: Mirror) -> None:
        if self._cache is None:
            return
        if self._building and self._building.done():
            built, self._building = self._building, None
            self._have = set(self._cache.tiles) if self._have is None else self._have
            # A large map takes longer to build, and is then built less often.
            self._build_at = time.monotonic() + max(LEAST_SECONDS_BETWEEN_BUILDS, 10 * self._cache.build_seconds)
            if self._cache.problem and not self._warned:
                self._warned = True
                self._hp.warn(self._cache.problem)
            mirror.set_terrain(built.result())
        if self._grown and not self._building and time.monotonic() >= self._build_at:
            self._grown, self._building = False, self._thread.submit(self._cache.terrain)

    def commands(self) -> list[Command]:
        if self._have is None or not self._radius():
            return []
        self._look_around()
        if rows := list(itertools.islice(self._asking, ROWS_AT_ONCE)):
            return rows
        while self._wanted:
            if (tile := heapq.heappop(self._wanted)[2]) not in self._have:
                self._tile, self._rows, self._asking = tile, [], _questions(tile)
                break
        return list(itertools.islice(self._asking, ROWS_AT_ONCE))

    def take_row(self, tag: str, decimetres: str) -> None:
        tile, rows, row = self._tile, self._rows, [int(number) for number in decimetres.split()]
        if tile and tag == _tag(tile, len(rows)) and len(row) == POINTS:
            rows.append(row)
            if len(rows) == POINTS and self._cache and self._have is not None:
                self._have.add(tile)
                self._grown = True
                self._thread.submit(self._cache.add, tile, (np.array(rows) / 10).astype(np.float32))

    def close(self) -> None:
        self._thread.shutdown()

    def _look_around(self) -> None:
        names = tuple(itertools.islice(self._names, UNITS_AT_ONCE))
        if not names:
            players = filter(None, map(self._world.player, self._world.players()))
            self._names = itertools.chain([unit.name for unit in players], self._world.names())
        for unit in self._world.read(names):
            self._want_around(unit)

    def _want_around(self, unit: Unit) -> None:
        """Players' ground comes first, and the nearest tiles of that."""
        x, z = unit.position.x / TILE_METRES, unit.position.z / TILE_METRES
        here, reach = (int(x // 1), int(z // 1)), -int(-self._radius() // TILE_METRES)
        if (key := (unit.player is None, here)) not in self._looked_from and max(abs(x), abs(z)) < FARTHEST_TILE:
            self._looked_from.add(key)
            for north, east in itertools.product(range(-reach, reach + 1), repeat=2):
                heapq.heappush(self._wanted, (key[0], north**2 + east**2, (here[0] + north, here[1] + east)))


def _tag(tile: Tile, row: int) -> str:
    return f"{tile[0]} {tile[1]} {row}"


def _questions(tile: Tile) -> Iterator[Command]:
    south, west = tile[0] * TILE_METRES, tile[1] * TILE_METRES
    return (("heights", _tag(tile, row), south + row * CELL_METRES, west, CELL_METRES, POINTS) for row in range(POINTS))
