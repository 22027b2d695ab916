"""Listens for all that the conditions name, and says which milestones are worth testing again."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from hardpoint import Handle, PluginHandle
from hardpoint_plugins.milestones.entries.braces import action_sets, named_in
from hardpoint_plugins.milestones.entries.conditions import Part, leaves_of, repeats, root_of
from hardpoint_plugins.milestones.entries.events import fields_of, wanted_by
from hardpoint_plugins.milestones.history import key_of
from hardpoint_plugins.milestones.judging.event_queue import EventQueue
from hardpoint_plugins.milestones.judging.runaways import Runaways
from hardpoint_plugins.milestones.judging.world_lookups import WorldLookups
from hardpoint_plugins.milestones.records import Entry, Fields, MilestoneReached
from hardpoint_plugins.world import FlagChanged, UnitDestroyed, UnitSpawned, World, WorldAccess, ZoneEntered, ZoneLeft

Named = tuple[str, str]
"""A kind of condition, and what it names."""


class Wait:
    """What an entry waits for."""

    def __init__(self, hp: PluginHandle, entry: Entry) -> None:
        self.entry, self.key, self.root = entry, self.key_under(entry.name, entry), root_of(entry)
        self.leaves = leaves_of(self.root)
        self.kinds = {each.kind for each in self.leaves}
        self.has_clock = bool(self.root and self.root.has_clock)
        self.wanted = {each.key: wanted_by(hp, each) for each in self.leaves if each.kind == "event"}
        self.in_braces = {name for actions, _ in action_sets(entry) for name, _ in named_in(actions)}
        self.trigger_events = [each for each in self.leaves if each.is_trigger and each.kind == "event"]
        self.trigger_afters = [each for each in self.leaves if each.is_trigger and each.kind == "after"]
        self.kept_events: set[Part] = set()
        """They wait for another event, or must last. Any other is passed over if the rest does not hold."""
        for part in self.root.all_within() if self.root and self.trigger_events else ():
            with_events = [each for each in part.parts if self._events_in(each)]
            if part.condition.for_seconds or (part.least > 1 and len(with_events) > 1):
                self.kept_events |= self._events_in(part)
        self.minds_lapses = repeats(entry) or self.has_clock or any(each.negated for each in self.leaves)

    @staticmethod
    def key_under(name: str, entry: Entry) -> int:
        return key_of(f"{name} {entry.again}")

    def _events_in(self, part: Part) -> set[Part]:
        return set(part.all_within()).intersection(self.trigger_events)


class ConditionWatcher:
    def __init__(
        self, hp: PluginHandle, access: WorldAccess, lookups: WorldLookups, stirred: Callable[[Iterable[str]], None]
    ) -> None:
        """`stirred` is given the milestones whose conditions may have changed."""
        self.waits: dict[str, Wait] = {}
        self.waiting_on: dict[Named, list[tuple[Wait, Part]]] = {}
        self.happened: dict[int, Fields] = {}
        """By each part's `event_key`."""
        self.last_of: dict[str, Fields] = {}
        self.queue = EventQueue(hp, access)
        self.runaways = Runaways(hp)
        self.deaths = 0
        self._hp, self._lookups, self._stirred = hp, lookups, stirred
        self._world: World = hp.use("world")
        self._remains = access.remains
        self._listening: dict[Named, Handle] = {}
        self._to_ignore: dict[str, deque[Any]] = {}

    def listen_for(self, entries: Iterable[Entry]) -> None:
        before, self.waits, self.waiting_on = self.waits, {}, {}
        for entry in filter(lambda entry: entry.when or entry.every, entries):
            wait = before.get(entry.name)
            self.waits[entry.name] = wait = wait if wait and wait.entry is entry else Wait(self._hp, entry)
            for part in wait.leaves:
                self.waiting_on.setdefault((part.kind, part.name), []).append((wait, part))
                if part.kind == "flag":
                    self._world.flag(part.name)  # so that a live game is asked for it from now on
        handlers = dict(pair for wait in self.waits.values() for pair in self._handlers_for(wait))
        for key in self._listening.keys() - handlers.keys():
            self._listening.pop(key).cancel()
        for key, handler in handlers.items():
            if key not in self._listening:
                self._listening[key] = self._hp.on(key[1], handler)

    def names_waiting_on(self, *named: Named) -> list[str]:
        return [wait.entry.name for each in named for wait, _ in self.waiting_on.get(each, ())]

    def ignore(self, events: Iterable[tuple[str, Any]]) -> None:
        """These follow from a time that was decided elsewhere, or before a restart, and have been counted there."""
        for name, data in events:
            if ("event", name) in self._listening:
                self._to_ignore.setdefault(name, deque()).append(data)

    def new_frame(self) -> None:
        self._to_ignore.clear()

    def start_again(self) -> None:
        for each in (self.happened, self.last_of, self.queue, self.runaways.stopped):
            each.clear()
        self._lookups.dead_elsewhere.clear()
        self._lookups.last_to_die.clear()

    def _handlers_for(self, wait: Wait) -> Iterable[tuple[Named, Callable[[Any], None]]]:
        if wait.entry.again:
            yield ("echo", "milestone_reached"), self._hear_milestone
        for part in wait.leaves:
            if part.kind == "event":
                yield ("event", part.name), partial(self._hear_event, part.name)
            elif part.kind == "flag":
                yield ("world", "flag_changed"), self._hear_flag
            elif part.kind == "in_zone":
                events = ("zone_entered", "zone_left")[: 1 + wait.minds_lapses]
                yield from ((("world", event), self._hear_zone) for event in events)
            elif part.kind in ("unit_dead", "group_dead"):
                yield ("world", "unit_destroyed"), self._hear_death
                if wait.minds_lapses:
                    yield ("world", "unit_spawned"), self._hear_spawn

    def _hear(self, *named: Named) -> None:
        self.runaways.causes += 1
        if names := self.names_waiting_on(*named):
            self._stirred(names)

    def _hear_event(self, event: str, data: object) -> None:
        if is_counted := bool((ignored := self._to_ignore.get(event)) and ignored[0] == data):
            self._to_ignore[event].popleft()
            if event == "unit_destroyed":  # catching up removes a unit that went in some other way
                return
        self.last_of[event] = fields = fields_of(data)
        names, triggered = [], dict[str, list[int]]()
        for wait, part in self.waiting_on.get(("event", event), ()):
            name = wait.entry.name
            if any(fields.get(key) != value for key, value in wait.wanted[part.key].items()):
                continue
            if not part.is_trigger:
                names.append(name)
                self.happened[part.event_key] = fields
            elif not is_counted:
                triggered.setdefault(name, []).append(part.event_key)
        for name, keys in triggered.items():
            self.queue.add(name, keys, fields, is_death=event == "unit_destroyed")
        if names or triggered:
            self._stirred(names)

    def _hear_milestone(self, event: MilestoneReached) -> None:
        self.runaways.hear(event.name, event.n)

    def _hear_zone(self, event: ZoneEntered | ZoneLeft) -> None:
        self._hear(("in_zone", event.zone))

    def _hear_flag(self, event: FlagChanged) -> None:
        self._hear(("flag", event.flag))

    def _hear_spawn(self, event: UnitSpawned) -> None:
        if unit := self._world.unit(event.unit):
            self._hear(("unit_dead", unit.name), ("group_dead", unit.group))

    def _hear_death(self, event: UnitDestroyed) -> None:
        if remains := self._remains(event.unit):
            named = ("unit_dead", event.unit), ("group_dead", remains.group)
            self.deaths += any(each in self.waiting_on for each in named)
            if named[1] in self.waiting_on:
                self._lookups.last_to_die[remains.group] = event.unit
            self._hear(*named)
