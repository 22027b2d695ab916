"""Which time of a repeating milestone last changed each thing. That time is kept, so that a joiner can do it too."""

from collections.abc import Iterable

from hardpoint_plugins.milestones.history import Batch, Occurrence, Trace
from hardpoint_plugins.world import WorldAccess


class LastChanges:
    def __init__(self, access: WorldAccess) -> None:
        self._is_present, self._remains = access.is_present, access.remains
        self._listed_in: dict[Trace, list[Trace]] = {}

    def note(self, occurrence: Occurrence, action: str, name: str) -> None:
        if action == "remove" and self._drop(("spawn", name)):
            return  # a joiner never has that unit
        if not (action == "activate" and (action, name) in self._listed_in):
            self._drop((action, name))
            self._listed_in[action, name] = occurrence.traces
            occurrence.traces.append((action, name))

    def drop_faded(self) -> None:
        for action, name in list(self._listed_in):
            is_of_the_gone = action in ("spawn", "route") and not self._is_present(name)
            if is_of_the_gone or (action == "remove" and not (self._remains(name) or self._is_present(name))):
                self._drop((action, name))

    def start_from(self, batches: Iterable[Batch]) -> None:
        self._listed_in = {trace: o.traces for batch in batches for o in batch.occurrences for trace in o.traces}

    def _drop(self, trace: Trace) -> bool:
        traces = self._listed_in.pop(trace, [])
        if was_listed := trace in traces:
            traces.remove(trace)
        return was_listed
