"""The `milestones` service."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from hardpoint import BadValue, Handle, HardpointError, PluginHandle, suggest
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.milestones.conditions import waits_for
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.records import Correction, Entry, Milestone
from hardpoint_plugins.milestones.timeline import Table, Timeline
from hardpoint_plugins.world import WorldAccess

MOST_FAULTS_TOLD = 10


class Milestones:
    """One timeline for all peers, of times, conditions and what happens at each."""

    def __init__(
        self,
        hp: PluginHandle,
        access: WorldAccess,
        clock: MissionClock,
        timeline: Timeline,
        progress: Progress,
        faults: Callable[[str, Table], Iterator[BadValue]],
        tell_of_lack: Callable[[str, Table], None],
        correction: Callable[[], Correction],
    ) -> None:
        self._hp = hp
        self._permits = access.orders.permits
        self._clock = clock
        self._timeline = timeline
        self._progress = progress
        self._faults = faults
        self._tell_of_lack = tell_of_lack
        self._correction = correction

    def define(self, entries: tuple[Entry, ...]) -> Handle:
        """Set your mod's table, in place of any it had. A table with a fault is refused whole."""
        owner = self._hp.caller() or self._hp.id
        if faults := list(islice(self._faults(owner, entries), MOST_FAULTS_TOLD)):
            raise HardpointError(f"milestones.define: {' '.join(map(sentence, faults))}")
        self._tell_of_lack(owner, entries)
        self._timeline.tables.put(owner, entries)
        return Handle(partial(self._withdraw, owner, entries))

    def reach(self, name: str) -> bool:
        """Reach a milestone now. A timed one moves time to its `at`. False if it was already, or is not allowed."""
        names = [entry.name for entry in self._timeline.in_order()]
        if name not in names:
            raise HardpointError(f"there is no milestone '{name}'. {suggest(name, names)}")
        if name in self._timeline.reached or not self._permits("reach", self._hp.calling_mod()):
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
        timeline = self._timeline
        time_of, reached = timeline.time_of, timeline.reached
        return tuple(
            Milestone(e.name, index, time_of(e.name) if e.when else e.at, e.name in reached, waits_for(e))
            for index, e in enumerate(timeline.in_order(), 1)
        )

    def time(self) -> float:
        """Mission time, which peers keep in step. It runs backwards only when a live game starts a new round."""
        return self._clock.time()

    def largest_correction(self) -> Correction:
        """The largest jumps in time and place that other peers have caused here."""
        return self._correction()

    def _withdraw(self, owner: str, table: Table) -> None:
        if self._timeline.tables.get(owner) is table:
            self._timeline.tables.remove(owner)


def sentence(fault: BadValue) -> str:
    where = f"entry {int(fault.path[0]) + 1}: `{fault.path[1]}`" if fault.path else "the table"
    return f"{where} {fault.problem}.".replace("?.", "?")
