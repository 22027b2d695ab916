"""Finds the milestones whose conditions hold. Each is tested only when something that it names has changed."""

import heapq
import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from hardpoint import PluginHandle
from hardpoint_plugins.milestones.entries.conditions import Part, is_finished
from hardpoint_plugins.milestones.entries.events import shortened
from hardpoint_plugins.milestones.history import Occurrence
from hardpoint_plugins.milestones.judging.event_queue import QueuedEvent
from hardpoint_plugins.milestones.judging.watcher import ConditionWatcher, Wait
from hardpoint_plugins.milestones.judging.world_lookups import WorldLookups
from hardpoint_plugins.milestones.records import Entry, Fields
from hardpoint_plugins.milestones.timeline import ROUNDING, Timeline
from hardpoint_plugins.world import WorldAccess

FUNCTION_SECONDS = 0.25
"""No event tells when a function's answer changes, so it is asked this often."""
ZONE_SECONDS = 1.0
"""Nor does one tell of a zone in the middle of a jump."""
LATEST_BEAT = 1.0
"""An `every` that is looked at later than this has not been running, so it makes up no beats."""


class Verdict(NamedTuple):
    entry: Entry
    fields: Fields
    due: float


class Judge:
    def __init__(
        self,
        hp: PluginHandle,
        access: WorldAccess,
        timeline: Timeline,
        world_time: Callable[[], float],
        stirred: Callable[[], None],
    ) -> None:
        """`world_time` is the mission time that the world shows. `stirred` is called when there is work."""
        self.lookups = WorldLookups(hp, access, timeline)
        self.watcher = ConditionWatcher(hp, access, self.lookups, self._stir)
        self.held: dict[int, float] = {}
        """What it must remember from one test to the next. By a part's key: since when it has held, for `for_seconds`.

        By a wait's key: since when it has held, for `every`; or its count when it last did not hold, for `again`.
        By the `used_key` of an `after` that sets off again: how many of that milestone's times have been used.
        """
        self.answers: dict[int, bool] = {}
        """Each function's latest."""
        self._hp, self._timeline, self._world_time, self._stirred = hp, timeline, world_time, stirred
        self._to_test: dict[str, float] = {}
        """Each with the time from which it may be."""
        self._may_have_lapsed: dict[str, None] = {}
        self._alarms: list[tuple[float, str]] = []
        self._alarm_of: dict[str, float] = {}

    def take_new_tables(self) -> None:
        waits = self.watcher.waits.values()
        keys = {wait.key for wait in waits}
        for wait in waits:
            old_name = self._timeline.old_names.get(wait.entry.name, wait.entry.name)
            moves = {Wait.key_under(old_name, wait.entry): wait.key}
            for part in wait.root.all_within() if wait.root else ():
                moves |= {part.key_under(old_name): part.key, part.key_under(old_name) + 1: part.used_key}
            self.held |= {new: self.held[old] for old, new in moves.items() if old in self.held}
            keys.update(moves.values())
        self.held = {key: value for key, value in self.held.items() if key in keys}
        self.answers = {key: value for key, value in self.answers.items() if key in keys}
        self.watcher.runaways.stopped.clear()
        self.test_all()

    def start_again(self) -> None:
        self.watcher.start_again()
        for each in (self.held, self._alarms, self._alarm_of, self._to_test):
            each.clear()
        self.test_all()

    def test_all(self) -> None:
        """What rests on time alone, or has a clock running, is tested from where the story stood."""
        world_time = self._world_time()
        for name, wait in self.watcher.waits.items():
            is_running = (wait.entry.every and wait.key in self.held) or wait.kinds <= {"after"}
            is_timed = wait.root and wait.has_clock and any(each.key in self.held for each in wait.root.all_within())
            self._test_from(0 if is_running or is_timed else world_time, [name])

    def note_world_moved(self) -> None:
        waits = self.watcher.waits
        self._test_from(self._world_time(), [name for name in waits if waits[name].kinds - {"after", "flag", "event"}])

    def note_reached(self, name: str, flags: Iterable[str]) -> None:
        named = ("after", name), *(("flag", flag) for flag in flags)
        self._test_from(0, names := [name, *self.watcher.names_waiting_on(*named)])
        self._may_have_lapsed.update(dict.fromkeys(names))

    def note_decided_elsewhere(self, name: str, occurrence: Occurrence) -> None:
        """What set it off there must not set it off here too."""
        if wait := self.watcher.waits.get(name):
            if events := {part.name for part in wait.trigger_events}:
                self.watcher.queue.note_judged_elsewhere(name, occurrence.fields, "unit_destroyed" in events)
            for part in wait.trigger_afters:
                while (coming := self.next_after(part)) and coming[1] <= occurrence.at + ROUNDING:
                    self.held[part.used_key] = coming[0]

    def next_look(self) -> float:
        """The earliest time at which there is something to test."""
        first = self._alarms[0][0] if self._alarms else math.inf
        if self._to_test:
            first = min(first, *self._to_test.values())
        return min(first, self._world_time()) if self.watcher.queue.waiting else first

    def next_true(self, time: float, now: float) -> Verdict | None:
        """As of `time`, which in a jump is before `now`. Of several, the first on the timeline."""
        timeline, to_test, queue = self._timeline, self._to_test, self.watcher.queue.waiting
        while self._alarms and self._alarms[0][0] <= time + ROUNDING:
            due, name = heapq.heappop(self._alarms)
            if self._alarm_of.get(name) == due:
                del self._alarm_of[name]
                to_test[name] = 0
        self._note_lapses(time)
        ready = [name for name, earliest in to_test.items() if earliest <= time + ROUNDING]
        for name in sorted(ready, key=lambda name: timeline.index_of.get(name, 0)):
            del to_test[name]
            if verdict := self._test(name, time, now):
                return verdict
        while queue and self._world_time() <= time + ROUNDING:
            self.watcher.runaways.causes += 1
            event = queue.popleft()
            if verdict := self._test(event.name, time, now, event):
                return verdict
        return None

    def is_armed(self, wait: Wait) -> bool:
        """For `again`: its condition has not held at some moment since it last happened."""
        return self.held.get(wait.key, 0) == self._timeline.done.get(wait.entry.name, 0)

    def times_used(self, name: str) -> int:
        """How many of that milestone's times are done with, here and by each `after` that sets off again."""
        done = self._timeline.done
        uses = (
            int(self.held.get(part.used_key, done.get(name, 0)))
            for wait, part in self.watcher.waiting_on.get(("after", name), ())
            if part.is_trigger and self._may_happen(wait)
        )
        return min([done.get(name, 0), *uses])

    def next_after(self, part: Part) -> tuple[int, float] | None:
        """For an `after` that sets off again: the next time of that milestone's, and when it is due."""
        done = self._timeline.done.get(part.name, 0)
        used = self.held.get(part.used_key, done)
        unused = (each for each in self._timeline.history.of(part.name) if used < each.n <= done)
        return next(((each.n, each.at + (part.condition.seconds or 0)) for each in unused), None)

    def _may_happen(self, wait: Wait) -> bool:
        name = wait.entry.name
        return not (is_finished(wait.entry, self._timeline.done.get(name, 0)) or name in self.watcher.runaways.stopped)

    def _note_lapses(self, time: float) -> None:
        """Before the next milestone's actions can make a condition hold again."""
        names, self._may_have_lapsed = self._may_have_lapsed, {}
        for name in names:
            wait = self.watcher.waits.get(name)
            is_asked = wait and wait.minds_lapses and "function" not in wait.kinds
            if wait and wait.root and is_asked and self._holds(wait.root, name, time) is None:
                self._lapse(wait)

    def _lapse(self, wait: Wait) -> None:
        self.held.pop(wait.key, None)
        if wait.entry.again and (count := self._timeline.done.get(wait.entry.name)):
            self.held[wait.key] = count

    def _test(self, name: str, time: float, now: float, event: QueuedEvent | None = None) -> Verdict | None:
        wait = self.watcher.waits.get(name)
        if wait is None or not self._may_happen(wait):
            return None
        entry, happened = wait.entry, self.watcher.happened
        if time < now - ROUNDING:
            if "function" in wait.kinds and not event:  # which can answer only for the present
                self._test_from(now, [name])
                return None
            if "in_zone" in wait.kinds and wait.minds_lapses and self._world_time() < now - ROUNDING:
                self._has_come(time + ZONE_SECONDS, name, time)
        if event:
            happened |= dict.fromkeys(event.keys, event.fields)
        has_begun = self._has_come(entry.at or 0, name, time)
        fields = self._holds(wait.root, name, time) if wait.root and (has_begun or wait.has_clock) else {}
        if not has_begun:
            fields = None
        due: float | None = None if fields is None else time
        if fields is None:
            self._lapse(wait)
        elif entry.every:
            due = self._next_beat(wait, time)
        if entry.again:
            has_come = self._use_next_after(wait, time) or event is not None
            due = due if has_come or self.is_armed(wait) else None
            for part in wait.trigger_events:
                if due is not None or not (has_begun and part in wait.kept_events):
                    happened.pop(part.event_key, None)
        if due is None or fields is None:
            return None
        return Verdict(entry, shortened(fields | (event.fields if event else {}), wait.in_braces), due)

    def _next_beat(self, wait: Wait, time: float) -> float | None:
        """When it was due, if it is."""
        entry, last = wait.entry, self._timeline.latest(wait.entry.name)
        first = entry.at or 0
        since = self.held.setdefault(wait.key, first if time - first < self._hp.tick_seconds + ROUNDING else time)
        due = max(last.due + (entry.every or 0) if last else 0, since, time - LATEST_BEAT)
        return due if self._has_come(due, entry.name, time) else None

    def _use_next_after(self, wait: Wait, time: float) -> bool:
        """Each time of that milestone's comes as an event does."""
        for part in wait.trigger_afters:
            self.held.setdefault(part.used_key, self._timeline.done.get(part.name, 0))
        for part in wait.trigger_afters:
            if (coming := self.next_after(part)) and self._has_come(coming[1], wait.entry.name, time):
                self.held[part.used_key] = coming[0]
                self.watcher.runaways.causes += bool(part.condition.seconds)
                self._test_from(0, [wait.entry.name])
                return True
        return False

    def _holds(self, part: Part, name: str, time: float) -> Fields | None:
        fields = self._join(part, name, time) if part.parts else self._look(part, name, time)
        if not (seconds := part.condition.for_seconds):
            return fields
        if fields is None:
            self.held.pop(part.key, None)
            return None
        return fields if self._has_come(self.held.setdefault(part.key, time) + seconds, name, time) else None

    def _join(self, joined: Part, name: str, time: float) -> Fields | None:
        """A function is not asked once the answer is settled, since it may rely on the parts before it."""
        fields: Fields = {}
        count, left = 0, len(joined.parts)
        for part in joined.parts:
            is_open = count <= joined.most and count + left >= joined.least
            is_open &= count < joined.least or count + left > joined.most
            left -= 1
            if (is_open or part.has_clock) and (found := self._holds(part, name, time)) is not None:
                fields, count = fields | found if part.kind == "event" else found | fields, count + 1
        return fields if joined.least <= count <= joined.most else None

    def _look(self, part: Part, name: str, time: float) -> Fields | None:
        if callable(part.when):
            self._has_come(time + FUNCTION_SECONDS, name, time)
            self.answers[part.key] = bool(part.when())
            return {} if self.answers[part.key] else None
        if part.kind == "after":
            first = self._timeline.time_of(part.name)
            return (
                {} if first is not None and self._has_come(first + (part.condition.seconds or 0), name, time) else None
            )
        return self.watcher.happened.get(part.event_key) if part.kind == "event" else self.lookups.look(part)

    def _has_come(self, due: float, name: str, time: float) -> bool:
        """If not, that milestone is tested again when it has."""
        if time + ROUNDING < due < self._alarm_of.get(name, math.inf):
            self._alarm_of[name] = due
            heapq.heappush(self._alarms, (due, name))
        return due <= time + ROUNDING

    def _test_from(self, time: float, names: Iterable[str]) -> None:
        for name in names:
            self._to_test[name] = min(time, self._to_test.get(name, time))

    def _stir(self, names: Iterable[str]) -> None:
        self._test_from(self._world_time(), names)
        self._stirred()
