"""Gathers in the frame what lies on the map besides units. The worker decides who sees what."""

import itertools
import time
from collections import deque
from collections.abc import Iterator

from hardpoint import Emitted, PluginHandle
from hardpoint_plugins.console.feeds.map_clock import MapClock
from hardpoint_plugins.console.protocol import CarriedZone, Laser, Overlay, Signal, Survey, ToWorker
from hardpoint_plugins.designations import Designation, DesignationPublished, DesignationRemoved
from hardpoint_plugins.ui import Effect, Mark, MarkAdded, MarkRemoved
from hardpoint_plugins.world import World, WorldAccess, Zone

MOST_LASERS_PER_FRAME = 100
SECONDS_BETWEEN_SURVEYS = 0.5
"""A steady beat, so that when a side hears of its own things says nothing about the enemy's."""
FLARE_SECONDS = 10


class OverlayFeed:
    def __init__(self, hp: PluginHandle, access: WorldAccess) -> None:
        self.clock = MapClock(hp, access)
        self._hp = hp
        self._in_flight = access.weapons
        self._marks: dict[int, Mark | None] = {}
        self._lasers: dict[str, Designation | DesignationPublished | None] = {}
        self._flares: deque[tuple[float, Effect]] = deque()
        self._fixed_zones: list[Zone] | None = None
        self._effects: list[Effect] | None = None
        self._due = self._due_on_wall = self._speed = 0.0

    def hear(self, emitted: Emitted) -> None:
        match data := emitted.data:
            case MarkAdded():
                self._marks[data.id] = data
            case MarkRemoved():
                self._marks[data.id] = None
            case DesignationPublished():
                self._lasers[data.designator] = data
            case DesignationRemoved():
                self._lasers[data.designator] = None
            case Effect(kind="flare"):
                self._flares.append((emitted.t + FLARE_SECONDS, data))

    def take(self) -> Iterator[ToWorker]:
        if self._marks or self._lasers:
            marks, self._marks = self._marks, {}
            yield Overlay(marks, dict(self._take_lasers()))
        # A slow or paused host keeps the beat by the wall clock.
        now, wall, speed = self._hp.now(), time.monotonic(), self.clock.speed()
        if now >= self._due or wall >= self._due_on_wall or speed != self._speed:
            self._due, self._due_on_wall = now + SECONDS_BETWEEN_SURVEYS, wall + SECONDS_BETWEEN_SURVEYS
            self._speed = speed
            yield self._survey(now)

    def start_over(self) -> None:
        self._marks = {mark.id: mark for mark in self._hp.use("ui").marks()}
        self._lasers = {entry.designator: entry for entry in self._hp.use("designations").all()}
        self._fixed_zones = self._effects = None
        self._due = 0.0

    def _take_lasers(self) -> Iterator[tuple[str, Laser | None]]:
        designators = list(itertools.islice(self._lasers, MOST_LASERS_PER_FRAME))
        sides = {unit.name: unit.side for unit in self._hp.use("world").read(designators)} if designators else {}
        for name in designators:
            entry = self._lasers.pop(name)
            if entry and entry.position:
                yield name, Laser(entry.code, entry.position, sides.get(name), entry.target)
            else:
                yield name, None

    def _survey(self, now: float) -> Survey:
        while self._flares and self._flares[0][0] <= now:
            self._flares.popleft()
        zones = self._hp.use("world").zones()
        fixed = [zone for zone in zones if not zone.follows]
        effects = [*self._hp.use("ui").smokes(), *(flare for _, flare in self._flares)]
        signals = None
        if effects != self._effects:
            signals = [Signal(each.kind, each.position, each.color) for each in effects if each.position and each.color]
        new_zones = None if fixed == self._fixed_zones else fixed
        self._fixed_zones, self._effects = fixed, effects
        mission_time, carried = self._hp.use("milestones").time(), list(self._carried(zones))
        return Survey(mission_time, new_zones, carried, self._in_flight(), signals, self.clock.now(), self._speed)

    def _carried(self, zones: tuple[Zone, ...]) -> Iterator[CarriedZone]:
        """A zone lies nowhere until its unit has appeared, and stays behind when that unit goes."""
        world: World = self._hp.use("world")
        for zone in zones:
            if zone.follows and (units := world.read((zone.follows,))):
                yield CarriedZone(zone, units[0].side, units[0].velocity)
            elif zone.follows and world.is_dead(zone.follows):
                yield CarriedZone(zone, None, None)
