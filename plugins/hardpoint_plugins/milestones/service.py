"""The `milestones` service."""

from collections.abc import Callable, Collection
from functools import partial
from itertools import islice

from hardpoint import BadValue, Handle, HardpointError, PluginHandle
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.records import Correction, Entry, Milestone
from hardpoint_plugins.milestones.timeline import Table, Timeline
from hardpoint_plugins.milestones.tracks import Tracks

MOST_FAULTS_TOLD = 10


class Milestones:
    """One timeline for all peers, which puts units where the mission's own table says."""

    def __init__(
        self,
        hp: PluginHandle,
        timeline: Timeline,
        progress: Progress,
        tracks: Tracks,
        units: Callable[[], Collection[str]],
    ) -> None:
        self._hp = hp
        self._timeline = timeline
        self._progress = progress
        self._tracks = tracks
        self._units = units

    def define(self, entries: tuple[Entry, ...]) -> Handle:
        """Set your mod's table, in place of any it had. A table with a fault is refused whole."""
        owner = self._hp.caller() or self._hp.id
        if faults := list(islice(self._timeline.faults(owner, entries, self._units), MOST_FAULTS_TOLD)):
            raise HardpointError(f"milestones.define: {' '.join(map(_sentence, faults))}")
        self._timeline.tables.put(owner, entries)
        return Handle(partial(self._withdraw, owner, entries))

    def current(self) -> Milestone | None:
        """The latest milestone reached, or nothing."""
        return next((each for each in reversed(self.all()) if each.reached), None)

    def all(self) -> tuple[Milestone, ...]:
        """The whole timeline."""
        reached = self._timeline.reached
        entries = self._timeline.in_order() if self._timeline.changed else self._timeline.entries
        return tuple(Milestone(e.name, index, e.at, e.name in reached) for index, e in enumerate(entries, 1))

    def time(self) -> float:
        """Mission time, which peers keep in step and which never runs backwards."""
        return self._progress.time()

    def largest_correction(self) -> Correction:
        """The largest jumps in time and place that other peers have caused here."""
        return Correction(self._progress.largest_jump, self._tracks.largest_jump)

    def _withdraw(self, owner: str, table: Table) -> None:
        if self._timeline.tables.get(owner) is table:
            self._timeline.tables.remove(owner)


def _sentence(fault: BadValue) -> str:
    where = f"entry {int(fault.path[0]) + 1}: `{fault.path[1]}`" if fault.path else "the table"
    return f"{where} {fault.problem}.".replace("?.", "?")
