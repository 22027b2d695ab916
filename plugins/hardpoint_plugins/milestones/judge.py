"""Finds the milestones whose conditions hold. Each is tested only when something that it names has changed."""

import heapq
import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from hardpoint import Handle, PluginHandle
from hardpoint_plugins.milestones.conditions import parts_of
from hardpoint_plugins.milestones.records import Condition, Entry, When
from hardpoint_plugins.milestones.stamps import key_of
from hardpoint_plugins.milestones.timeline import ROUNDING, Timeline
from hardpoint_plugins.world import FlagChanged, UnitDestroyed, UnitFilter, World, WorldAccess, ZoneEntered

FUNCTION_SECONDS = 0.25
"""No event tells when a function's answer changes, so it is asked this often."""
Key = tuple[str, str]
"""A kind of condition, and what it names."""


class Judge:
    def __init__(self, hp: PluginHandle, access: WorldAccess, timeline: Timeline, stirred: Callable[[], None]) -> None:
        """`stirred` is called when an event may have made a condition true."""
        self.happened: set[str] = set()
        """Of the events that conditions name."""
        self.dead_elsewhere: dict[int, set[int]] = {}
        """What each other peer's `dead_here` gives."""
        self.deaths = 0
        self._hp = hp
        self._world: World = hp.use("world")
        self._remains = access.remains
        self._timeline = timeline
        self._stirred = stirred
        self._waiting_on: dict[Key, list[Entry]] = {}
        self._to_test: dict[str, None] = {}
        self._alarms: list[tuple[float, str]] = []
        self._alarm_of: dict[str, float] = {}
        self._listening: dict[Key, Handle] = {}

    def listen_for(self, entries: Iterable[Entry]) -> None:
        self._waiting_on = {}
        for entry in entries:
            for part, _ in parts_of(entry.when):
                if isinstance(part, Condition):
                    self._waiting_on.setdefault(_key(part), []).append(entry)
        handlers: dict[Key, tuple[str, Callable[[Any], None]]] = {}
        for kind, name in self._waiting_on:
            if kind == "event":
                handlers[kind, name] = name, partial(self._hear_event, name)
            elif kind == "zone":
                handlers[kind, ""] = "zone_entered", self._hear_zone
            elif kind == "flag":
                handlers[kind, ""] = "flag_changed", self._hear_flag
                self._world.flag(name)  # so that a live game is asked for it from now on
            elif kind != "after":
                handlers["death", ""] = "unit_destroyed", self._hear_death
        for key in self._listening.keys() - handlers.keys():
            self._listening.pop(key).cancel()
        for key, (event, handler) in handlers.items():
            if key not in self._listening:
                self._listening[key] = self._hp.on(event, handler)

    def test_all(self) -> None:
        self._to_test = dict.fromkeys(self._timeline.conditional)

    def start_again(self) -> None:
        self.happened.clear()
        self.dead_elsewhere.clear()
        self._alarms.clear()
        self._alarm_of.clear()
        self.test_all()

    def note_reached(self, name: str) -> None:
        self._note(("after", name))

    def dead_here(self) -> list[int]:
        """Keys for the dead units and groups that conditions name, and for the dead of groups that live on."""
        dead = []
        for kind, name in self._waiting_on:
            if kind == "unit":
                dead += [f"unit {name}"] * self._is_dead(name)
            elif kind == "group" and (group := self._world.group(name)):
                fallen = [f"unit {unit}" for unit in group.units if self._is_dead(unit)]
                dead += [f"group {name}"] if len(fallen) == len(group.units) else fallen
        return list(map(key_of, dead))

    def has_work(self, time: float) -> bool:
        return bool(self._to_test or (self._alarms and self._alarms[0][0] <= time + ROUNDING))

    def next_true(self, time: float) -> Entry | None:
        """Of several, the first on the timeline."""
        timeline = self._timeline
        while self._alarms and self._alarms[0][0] <= time + ROUNDING:
            due, name = heapq.heappop(self._alarms)
            if self._alarm_of.get(name) == due:
                del self._alarm_of[name]
                self._to_test[name] = None
        names = [name for name in self._to_test if name in timeline.conditional and name not in timeline.reached]
        self._to_test = dict.fromkeys(sorted(names, key=timeline.index_of.__getitem__))
        for name in list(self._to_test):
            del self._to_test[name]
            entry = timeline.conditional[name]
            if entry.when and self._has_come(entry.at or 0, name, time) and self._holds(entry.when, name, time):
                return entry
        return None

    def _holds(self, when: When, name: str, time: float) -> bool:
        world = self._world
        if not isinstance(when, Condition):
            self._has_come(time + FUNCTION_SECONDS, name, time)
            return bool(when())
        if joined := when.all or when.any:
            return (all if when.all else any)(self._holds(part, name, time) for part in joined)
        if when.after:
            reached = self._timeline.time_of(when.after)
            return reached is not None and self._has_come(reached + (when.seconds or 0), name, time)
        if when.in_zone:
            if world.zone(when.in_zone) is None:
                return False
            if when.unit:
                return world.unit(when.unit) is not None and world.in_zone(when.unit, when.in_zone)
            return bool(world.units(UnitFilter(side=when.side, zone=when.in_zone)))
        if when.group_dead:
            group = world.group(when.group_dead)
            is_dead_here = group is not None and all(map(self._is_dead_anywhere, group.units))
            return is_dead_here or self._is_dead_elsewhere(f"group {when.group_dead}")
        if when.unit_dead:
            return self._is_dead_anywhere(when.unit_dead)
        return when.event in self.happened if when.event else world.flag(str(when.flag)) != 0

    def _is_dead_anywhere(self, unit: str) -> bool:
        return self._is_dead(unit) or self._is_dead_elsewhere(f"unit {unit}")

    def _is_dead_elsewhere(self, what: str) -> bool:
        return any(key_of(what) in keys for keys in self.dead_elsewhere.values())

    def _is_dead(self, unit: str) -> bool:
        """A player who leaves their seat has not died."""
        remains = self._remains(unit)
        return remains is not None and remains.fate != "vacated" and self._world.is_dead(unit)

    def _has_come(self, due: float, name: str, time: float) -> bool:
        """If not, that milestone is tested again when it has."""
        if time + ROUNDING < due < self._alarm_of.get(name, math.inf):
            self._alarm_of[name] = due
            heapq.heappush(self._alarms, (due, name))
        return due <= time + ROUNDING

    def _note(self, key: Key) -> None:
        for entry in self._waiting_on.get(key, ()):
            if entry.name not in self._timeline.reached:
                self._to_test[entry.name] = None

    def _hear(self, *keys: Key) -> None:
        for key in keys:
            self._note(key)
        if self._to_test:
            self._stirred()

    def _hear_event(self, name: str, data: object) -> None:
        if name not in self.happened:
            self.happened.add(name)
            self._hear(("event", name))

    def _hear_zone(self, event: ZoneEntered) -> None:
        self._hear(("zone", event.zone))

    def _hear_flag(self, event: FlagChanged) -> None:
        self._hear(("flag", event.flag))

    def _hear_death(self, event: UnitDestroyed) -> None:
        if remains := self._remains(event.unit):
            self.deaths += ("unit", event.unit) in self._waiting_on or ("group", remains.group) in self._waiting_on
            self._hear(("unit", event.unit), ("group", remains.group))


def _key(condition: Condition) -> Key:
    named = {
        "zone": condition.in_zone, "unit": condition.unit_dead, "group": condition.group_dead,
        "flag": condition.flag, "event": condition.event, "after": condition.after,
    }  # fmt: skip
    return next((kind, str(name)) for kind, name in named.items() if name is not None)
