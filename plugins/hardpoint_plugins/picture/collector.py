"""Reads the units a slice at a time, so that no one frame pays for them all."""

import math
from time import perf_counter
from typing import Protocol

from hardpoint_plugins.picture.records import PictureSettings
from hardpoint_plugins.world import Unit, World

_ROUNDING = 1e-9


class Watcher(Protocol):
    """Hears the collection as it happens. A plugin returns one from the `watch_picture` hook."""

    def slice_read(self, units: tuple[Unit, ...], seconds: float) -> None:
        """`seconds` is how long the reading took."""

    def cycle_ended(self, gone: tuple[str, ...]) -> None:
        """The slices since the last end make a whole picture, less the units that have `gone` since."""


class Collector:
    def __init__(self, world: World, settings: PictureSettings, watchers: list[Watcher]) -> None:
        self.settings = settings
        self.cycles = 0
        self.ended_at = 0.0
        self._world = world
        self._watchers = watchers
        self._whole: list[tuple[Unit, ...]] = []
        self._gone_from_whole: set[str] = set()
        self._slices: list[tuple[Unit, ...]] = []
        self._spent: list[tuple[Unit, ...]] = []
        """The picture before the last. Freeing it takes time too, so one slice goes with each that is read."""
        self._gone: set[str] = set()
        self._names: list[str] = []
        """This cycle's units, fixed at its start, so that none shifts from one slice to another."""
        self._next = 0
        self._last_read = 0.0
        self._read(world.names())
        self._end_cycle()

    def units(self) -> list[Unit]:
        """As of the last whole cycle."""
        return [unit for units in self._whole for unit in units if unit.name not in self._gone_from_whole]

    def configure(self, settings: PictureSettings) -> None:
        self.settings = settings
        self._space_slices()

    def tick(self, now: float) -> None:
        while now + _ROUNDING >= (due := self._last_read + self._gap):
            size = self.settings.max_loop_unit
            # Counted from when it was due, so that gaps between ticks do not add up; but never in a rush.
            self._last_read = max(due, now - 1)
            names, self._next = self._names[self._next : self._next + size], self._next + size
            self._read(tuple(names))
            if self._next >= len(self._names):
                self.ended_at = now
                self._end_cycle()
                return

    def unit_spawned(self, name: str) -> None:
        """It joins this cycle if the last slice has room, and otherwise the next."""
        if name not in self._gone and len(self._names) % self.settings.max_loop_unit and name not in self._names:
            self._names.append(name)

    def unit_destroyed(self, name: str) -> None:
        self._gone.add(name)

    def _space_slices(self) -> None:
        slices = max(1, math.ceil(len(self._names) / self.settings.max_loop_unit))
        self._gap = max(self.settings.update_time / slices, self.settings.minimum_frame_update)

    def _read(self, names: tuple[str, ...]) -> None:
        began = perf_counter()
        del self._spent[-1:]
        self._slices.append(units := self._world.read(names))
        for watcher in self._watchers:
            watcher.slice_read(units, perf_counter() - began)

    def _end_cycle(self) -> None:
        gone = {name for name in self._gone if self._world.is_dead(name)}
        self._spent = self._whole
        self._whole, self._gone_from_whole, self._slices, self._gone = self._slices, gone, [], set()
        self._names, self._next, self.cycles = list(self._world.names()), 0, self.cycles + 1
        self._space_slices()
        for watcher in self._watchers:
            watcher.cycle_ended(tuple(sorted(gone)))
