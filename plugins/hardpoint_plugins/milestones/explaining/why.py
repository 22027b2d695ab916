"""Says what each part of a condition sees. It only reads, so asking changes no run."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from hardpoint import PluginHandle, nearest_name
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.milestones.entries.actions import flags_changed_by
from hardpoint_plugins.milestones.entries.conditions import (
    Part,
    as_text,
    bounds_in_words,
    event_in_words,
    fields_in_words,
    is_finished,
)
from hardpoint_plugins.milestones.history import NO_LUCK
from hardpoint_plugins.milestones.judging.watcher import Wait
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.records import Entry, WhyPart
from hardpoint_plugins.milestones.timeline import ROUNDING, Timeline
from hardpoint_plugins.world import Point, World, WorldAccess


class Why:
    def __init__(
        self, hp: PluginHandle, access: WorldAccess, clock: MissionClock, timeline: Timeline, progress: Progress
    ) -> None:
        self._world: World = hp.use("world")
        self._flags = access.flags
        self._clock, self._timeline, self._progress, self._judge = clock, timeline, progress, progress.judge
        # The console asks about every part each second, and finding a near name is slow.
        self._known_at: tuple[object, int] = None, 0
        self._known: set[str] = set()
        self._nearest: dict[str, str | None] = {}

    def of(self, entry: Entry) -> Iterator[WhyPart]:
        count, wait = self._timeline.done.get(entry.name, 0), self._judge.watcher.waits.get(entry.name)
        latest = self._timeline.latest(entry.name)
        at = _seconds(latest.at if latest and wait else entry.at or 0)
        at += ", but its chance failed" * bool(latest and latest.draw == NO_LUCK)
        if is_finished(entry, count):
            yield WhyPart(f"it happened at {at}" if count == 1 else f"it happened {count:,} times, last at {at}", True)
            return
        if self._progress.ended:
            yield WhyPart(f"{self._progress.ended[0].milestone} has ended the story", False)
        if count:
            limit = f" of {entry.times:,} times" if entry.times else f" time{'s' * (count > 1)}"
            yield WhyPart(f"it has happened {count:,}{limit}, last at {at}", True)
        if entry.name in self._judge.watcher.runaways.stopped:
            yield WhyPart("it was stopped, since it sets itself off for ever", False)
        if not count and (entry.at is not None or entry.when is None):
            yield self._timed(f"its time is {_seconds(entry.at or 0)}", 0, entry.at or 0)
        if entry.every and latest:
            yield self._timed(f"it repeats every {_seconds(entry.every)}", latest.due, latest.due + entry.every)
        if wait and wait.root:
            reasons = list(self._of_part(wait.root, 0))
            yield from reasons
            if entry.again and count and reasons[0].holds:
                yield WhyPart(f"to happen again, it waits for {self._next_cause(wait)}", False)

    def _next_cause(self, wait: Wait) -> str:
        entries, causes = self._timeline.conditional, []
        for part in (each for each in wait.leaves if each.is_trigger):
            is_over = part.name not in entries or is_finished(entries[part.name], self._timeline.done.get(part.name, 0))
            is_last = part.kind == "after" and is_over and not self._judge.next_after(part)
            causes.append(f"the next {part.name}" + ", and there will be none" * is_last)
        return " or ".join(causes) or "its condition to stop holding, and then hold anew"

    def _near_flag(self, name: str) -> str:
        if name in self._flags:
            return ""
        timeline = self._timeline
        if timeline.changed or self._known_at[0] is not timeline.index_of or self._known_at[1] != len(self._flags):
            self._known_at, self._nearest = (timeline.index_of, len(self._flags)), {}
            self._known = {*self._flags, *(flag for entry in timeline.in_order() for flag in flags_changed_by(entry))}
        if name not in self._known and name not in self._nearest:
            self._nearest[name] = nearest_name(name, self._known)
        nearest = self._nearest.get(name)
        return f". Nothing has set it; did you mean '{nearest}'?" if nearest else ""

    def _of_part(self, part: Part, depth: int) -> Iterator[WhyPart]:
        within = [reason for each in part.parts for reason in self._of_part(each, depth + 1)]
        if part.parts:
            count = sum(each.holds for each in within if each.depth == depth + 1)
            wanted = {"all": "all", "any": "one", "none": "none"}.get(part.kind, part.least)
            text = f"{wanted} of these must hold, and {count} {'does' if count == 1 else 'do'}"
            reason = WhyPart(text, part.least <= count <= part.most, progress=_share(count, part.least))
        else:
            reason = self._of_simple(part)
        if seconds := part.condition.for_seconds:
            if reason.holds:
                since = self._judge.held.get(part.key, self._clock.time())
                lasted = f"it has held for {_seconds(self._clock.time() - since)} of {_seconds(seconds)}"
                reason = self._timed(f"{reason.text}; {lasted}", since, since + seconds)
            else:
                reason = WhyPart(f"{reason.text}; then it must hold for {_seconds(seconds)}", False)
        yield replace(reason, depth=depth)
        yield from within

    def _of_simple(self, part: Part) -> WhyPart:
        if part.kind == "function":
            answer = self._judge.answers.get(part.key)
            return WhyPart(
                f"a mod's own test {'has not been asked' if answer is None else f'gave {as_text(answer)}'}",
                bool(answer),
            )
        if part.kind == "after":
            return self._of_after(part)
        if part.kind == "event":
            return self._of_event(part)
        found = self._judge.lookups.look(part)
        if part.kind == "flag":
            needs = bounds_in_words(part.condition).removeprefix("at least ").replace("below", "to be below", 1)
            advice = f", and needs {needs or 'to be set'}" * (found is None and not part.negated)
            advice += self._near_flag(part.name) if advice else ""
            value = self._world.flag(part.name)
            progress = _share(value, part.condition.at_least or part.condition.equals or 0)
            return WhyPart(f"the flag {part.name} is {as_text(value)}{advice}", found is not None, progress=progress)
        if found is None and part.kind == "group_dead":
            return self._of_living_group(part.name)
        if found is None:
            return WhyPart(self._outside(part) if part.kind == "in_zone" else self._alive(part.name), False)
        return WhyPart(f"{found['unit']} is in {part.name}" if part.kind == "in_zone" else f"{part.name} is dead", True)

    def _of_after(self, part: Part) -> WhyPart:
        first, seconds = self._timeline.time_of(part.name), part.condition.seconds or 0
        delay = f", and {_seconds(seconds)} must pass" * bool(seconds)
        if first is None:
            return WhyPart(f"{part.name} has not happened", False)
        if part.is_trigger and first + seconds <= self._clock.time() and (coming := self._judge.next_after(part)):
            return self._timed(f"{part.name} has happened again{delay}", coming[1] - seconds, coming[1])
        reason = self._timed(f"{part.name} happened at {_seconds(first)}{delay}", first, first + seconds)
        return replace(reason, text=f"{part.name} happened at {_seconds(first)}") if reason.holds else reason

    def _of_event(self, part: Part) -> WhyPart:
        watcher, event = self._judge.watcher, f"the event {event_in_words(part.condition)}"
        if part.event_key in watcher.happened:
            return WhyPart(f"{event} has come", True)
        last, where = watcher.last_of.get(part.name), part.condition.where
        seen = f"; the last had {fields_in_words({key: last.get(key) for key in where})}" if last and where else ""
        return WhyPart(f"it waits for {event}{seen}" if part.is_trigger else f"{event} has not come{seen}", False)

    def _outside(self, part: Part) -> str:
        when, zone = part.condition, self._world.zone(part.name)
        if zone is None:
            return f"there is no zone {part.name} now"
        if when.unit is None:
            return f"no {when.side} unit is in {part.name}"
        if (unit := self._world.unit(when.unit)) is None:
            return f"{when.unit} is not in {part.name}: it {self._absence(when.unit)}"
        metres = self._world.distance(when.unit, Point(x=zone.x, y=unit.position.y, z=zone.z))
        return f"{when.unit} is not in {part.name}: it is {metres:,.0f} m from its centre"

    def _alive(self, unit: str) -> str:
        return f"{unit} is alive" if self._world.unit(unit) else f"{unit} is not dead: it {self._absence(unit)}"

    def _of_living_group(self, name: str) -> WhyPart:
        if (group := self._world.group(name)) is None:
            return WhyPart(f"the group {name} has not appeared", False)
        left, size = [unit for unit in group.units if not self._judge.lookups.is_dead_anywhere(unit)], len(group.units)
        text = f"{name} has {len(left)} of {size} left: {', '.join(left[:5])}{', ...' * (len(left) > 5)}"
        return WhyPart(text, False, progress=_share(size - len(left), size))

    def _absence(self, unit: str) -> str:
        return "has gone" if self._world.is_dead(unit) else "has not appeared"

    def _timed(self, text: str, since: float, due: float) -> WhyPart:
        now = self._clock.time()
        if due - now <= ROUNDING:
            return WhyPart(text, True)
        return WhyPart(f"{text}: due in {_seconds(due - now)}", False, due, progress=_share(now - since, due - since))


def _share(done: float, needed: float) -> float | None:
    return max(0, done / needed) if done < needed and needed > 0 else None


def in_lines(name: str, reasons: Sequence[WhyPart]) -> list[str]:
    """For people to read."""
    if len(reasons) == 1:
        return [f"{name}: {reasons[0].text}"]
    return [f"{name}:", *(f"{'  ' * (each.depth + 1)}[{'x' if each.holds else ' '}] {each.text}" for each in reasons)]


def _seconds(seconds: float) -> str:
    return f"{round(seconds, 1):,.10g} s"
