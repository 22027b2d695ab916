"""The `milestones` service."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from hardpoint import BadValue, Handle, HardpointError, PluginHandle, suggest
from hardpoint_plugins.milestones.acting.permissions import warn_of_missing_permissions
from hardpoint_plugins.milestones.checks.faults import Faults
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.milestones.entries.conditions import is_finished, waits_for
from hardpoint_plugins.milestones.explaining.why import Why, in_lines
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.records import Correction, Entry, Milestone, MissionEnded, WhyPart
from hardpoint_plugins.milestones.timeline import Table, Timeline
from hardpoint_plugins.world import WorldAccess

MOST_FAULTS_TOLD = MOST_WAITING_TOLD = 10


class Milestones:
    """One timeline for all peers, of times, conditions and what happens at each."""

    def __init__(
        self,
        hp: PluginHandle,
        access: WorldAccess,
        clock: MissionClock,
        timeline: Timeline,
        progress: Progress,
        faults: Faults,
        correction: Callable[[], Correction],
        why: Why,
    ) -> None:
        self._hp = hp
        self._access = access
        self._clock = clock
        self._timeline = timeline
        self._progress = progress
        self._faults = faults
        self._correction = correction
        self._why = why

    def define(self, entries: tuple[Entry, ...]) -> Handle:
        """Set your mod's table, in place of any it had. A table with a fault is refused whole."""
        owner = self._hp.caller() or self._hp.id
        if faults := list(islice(self._faults.of(owner, entries), MOST_FAULTS_TOLD)):
            raise HardpointError(f"milestones.define: {' '.join(map(sentence, faults))}")
        warn_of_missing_permissions(self._hp, self._access, self._timeline, owner, entries)
        self._timeline.tables.put(owner, entries)
        return Handle(partial(self._withdraw, owner, entries))

    def reach(self, name: str) -> bool:
        """Make a milestone happen now. A timed one moves time to its `at`. False if it is over, or is not allowed."""
        is_over = is_finished(self._entry(name), self._timeline.done.get(name, 0)) or self._progress.ended
        if is_over or not self._access.orders.permits("reach", self._hp.calling_mod()):
            return False
        if not self._clock.known:
            raise HardpointError("the game has not told its mission time yet; wait until it runs a mission.")
        self._hp.defer(partial(self._progress.force, name))
        return True

    def current(self) -> Milestone | None:
        """The latest milestone reached, or nothing."""
        reached = [each for each in self.all() if each.reached]
        return max(reached, key=lambda each: (each.at or 0, each.index), default=None)

    def all(self) -> tuple[Milestone, ...]:
        """The whole timeline."""
        return tuple(self._place_of(entry, index) for index, entry in enumerate(self._timeline.in_order(), 1))

    def why(self, name: str) -> tuple[WhyPart, ...]:
        """Each part of what a milestone waits for: whether it holds, and what it sees now."""
        return tuple(self._why.of(self._entry(name)))

    def ending(self) -> MissionEnded | None:
        """How the story has ended, or nothing."""
        return self._progress.ended[0] if self._progress.ended else None

    def time(self) -> float:
        """Mission time, which peers keep in step. It runs backwards only when a live game starts a new round."""
        return self._clock.time()

    def largest_correction(self) -> Correction:
        """The largest jumps in time and place that other peers have caused here."""
        return self._correction()

    def _entry(self, name: str) -> Entry:
        entries = {entry.name: entry for table in self._timeline.tables.values() for entry in table}
        if name not in entries:
            advice = suggest(name, entries) if entries else "This mission has none."
            raise HardpointError(f"there is no milestone '{name}'. {advice}")
        return entries[name]

    def _place_of(self, entry: Entry, index: int) -> Milestone:
        count, latest = self._timeline.done.get(entry.name, 0), self._timeline.latest(entry.name)
        at = (latest.at if latest else None) if entry.when or entry.every else entry.at
        return Milestone(entry.name, index, at, count > 0, waits_for(entry), count, not is_finished(entry, count))

    def _withdraw(self, owner: str, table: Table) -> None:
        if self._timeline.tables.get(owner) is table:
            self._timeline.tables.remove(owner)


def still_waiting(milestones: Milestones, first: object = None, most: int = MOST_WAITING_TOLD) -> list[str]:
    """Lines for people to read. After the one named `first` come those that have never happened."""
    waiting = [each for each in milestones.all() if each.waiting]
    waiting.sort(key=lambda each: (each.name != first, each.reached))
    has_ended = milestones.ending() is not None  # which each one's first reason says
    lines = [line for each in waiting[:most] for line in in_lines(each.name, milestones.why(each.name)[has_ended:])]
    lines += [f"and {len(waiting) - most:,} more"] * (len(waiting) > most)
    heading = "Still waiting when the story ended:" if has_ended else "Still waiting:"
    return [heading, *(f"  {line}" for line in lines)] if lines else []


def sentence(fault: BadValue) -> str:
    where = f"entry {int(fault.path[0]) + 1}: `{fault.path[1]}`" if fault.path else "the table"
    return f"{where} {fault.problem}.".replace("?.", "?")
