"""Asks the game for the ground around the units, a row at a time, and gives the world what it has so far."""

import heapq
import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic

from hardpoint import PluginHandle
from hardpoint_plugins.arrays import np
from hardpoint_plugins.link.session import Command
from hardpoint_plugins.link.tiles import POINTS, Tile, Tiles
from hardpoint_plugins.world import Tell, Terrain, Unit, World, facts

UNITS_AT_ONCE = 20
FARTHEST_METRES = 2_000_000
LEAST_SECONDS_BETWEEN_BUILDS = 1.0


class Surveyor(Generic[Command]):
    rows_at_once = 5
    players_only = False
    """Whether the ground round other units is left out."""

    def __init__(self, hp: PluginHandle, radius: Callable[[], float]) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._radius = radius
        self._thread = ThreadPoolExecutor(1, "hardpoint-terrain")
        """Files and whole grids are its work. NumPy lets go of the GIL for both."""
        self._cache: Tiles | None = None
        self._building: Future[tuple[Terrain, float]] | None = None
        self._build_at, self._grown, self._warned = 0.0, False, False
        self._have: set[Tile] | None = None
        """None until the cache has been read."""
        self._outdated: set[Tile] = set()
        self.start_over()

    def survey(self, tiles: Tiles, tell: Tell) -> None:
        """Turn to another map, of which those tiles are known."""
        self._cache, self._have, self._outdated = tiles, None, set()
        self._building = self._thread.submit(_build, tiles)
        tell(facts.Ground(Terrain()))
        self.start_over()

    def resample(self, x: float, z: float) -> None:
        """The ground has changed there. Tiles share their edges, so a point can be in four."""
        if self._cache is None or self._have is None:
            return
        cell, size = self._cache.cell_metres, self._cache.tile_metres
        near = {(int((x - south) // size), int((z - west) // size)) for south in (0, cell) for west in (0, cell)}
        for tile in near - self._outdated:
            if tile in self._have or tile == self._tile:
                self._outdated.add(tile)
                heapq.heappush(self._wanted, (False, 0, tile))

    def start_over(self) -> None:
        self._wanted: list[tuple[int, int, Tile]] = []
        self._looked_from: set[tuple[bool, Tile, int]] = set()
        self._names: Iterator[str] = iter(())
        self._asking: Iterator[Command] = iter(())
        self._rows: list[Sequence[float]] = []
        self._tile: Tile | None = None
        """The one being asked for."""

    def tend(self, tell: Tell) -> None:
        if self._cache is None:
            return
        if self._building and self._building.done():
            (terrain, seconds), self._building = self._building.result(), None
            self._have = set(self._cache.tiles) if self._have is None else self._have
            # A large map takes longer to build, and is then built less often.
            self._build_at = time.monotonic() + max(LEAST_SECONDS_BETWEEN_BUILDS, 10 * seconds)
            if self._cache.problem and not self._warned:
                self._warned = True
                self._hp.warn(self._cache.problem)
            tell(facts.Ground(terrain))
        if self._grown and not self._building and time.monotonic() >= self._build_at:
            self._grown, self._building = False, self._thread.submit(_build, self._cache)

    def commands(self) -> list[Command]:
        if self._cache is None or self._have is None or not self._radius():
            return []
        self._look_around(self._cache.tile_metres)
        if rows := list(itertools.islice(self._asking, self.rows_at_once)):
            return rows
        while self._wanted:
            if (tile := heapq.heappop(self._wanted)[2]) not in self._have or tile in self._outdated:
                self._outdated.discard(tile)
                self._have.discard(tile)
                self._tile, self._rows, self._asking = tile, [], self._questions(self._cache, tile)
                break
        return list(itertools.islice(self._asking, self.rows_at_once))

    def take_row(self, tag: str, row: Sequence[float]) -> None:
        """The answer to `_ask`, in metres."""
        tile, rows = self._tile, self._rows
        if tile and tag == _tag(tile, len(rows)) and len(row) == POINTS:
            rows.append(row)
            if len(rows) == POINTS and self._cache and self._have is not None:
                self._have.add(tile)
                self._grown = True
                self._thread.submit(self._cache.add, tile, np.array(rows, np.float32))

    def close(self) -> None:
        self._thread.shutdown()

    def _ask(self, tag: str, x: int, z: int, step: int, count: int) -> Command:
        """Asks for `count` heights, `step` metres apart, eastward from that point. The answer carries the tag."""
        raise NotImplementedError

    def _questions(self, tiles: Tiles, tile: Tile) -> Iterator[Command]:
        south, west, step = tile[0] * tiles.tile_metres, tile[1] * tiles.tile_metres, tiles.cell_metres
        return (self._ask(_tag(tile, row), south + row * step, west, step, POINTS) for row in range(POINTS))

    def _look_around(self, tile_metres: int) -> None:
        names = tuple(itertools.islice(self._names, UNITS_AT_ONCE))
        if not names:
            players = filter(None, map(self._world.player, self._world.players()))
            self._names = itertools.chain(
                [unit.name for unit in players], () if self.players_only else self._world.names()
            )
        for unit in self._world.read(names):
            self._want_around(unit, tile_metres)

    def _want_around(self, unit: Unit, tile_metres: int) -> None:
        """Players' ground comes first, and the nearest tiles of that."""
        x, z = unit.position.x / tile_metres, unit.position.z / tile_metres
        here, reach = (int(x // 1), int(z // 1)), -int(-self._radius() // tile_metres)
        farthest = FARTHEST_METRES / tile_metres
        if (key := (unit.player is None, here, reach)) not in self._looked_from and max(abs(x), abs(z)) < farthest:
            self._looked_from.add(key)
            for north, east in itertools.product(range(-reach, reach + 1), repeat=2):
                heapq.heappush(self._wanted, (key[0], north**2 + east**2, (here[0] + north, here[1] + east)))


def _tag(tile: Tile, row: int) -> str:
    return f"{tile[0]} {tile[1]} {row}"


def _build(tiles: Tiles) -> tuple[Terrain, float]:
    """The terrain, and the seconds that it took."""
    began = time.perf_counter()
    return tiles.terrain(), time.perf_counter() - began
