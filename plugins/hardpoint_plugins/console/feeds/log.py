"""Gathers each frame's events for the console's log. Each kind has room of its own, so no flood hides another kind."""

import reprlib
from collections import Counter, deque
from collections.abc import Callable, Iterable
from operator import attrgetter

from hardpoint import Emitted, Event, Log, ModFailed, ModReloaded, ModStarted, ModStopped
from hardpoint_plugins.console.protocol import LogEntry, Logged
from hardpoint_plugins.milestones import MilestoneReached

MOST_PER_FRAME = {"routine": 20, "info": 200, "warning": 1000, "error": 1000}
REMEMBERED = {"routine": 0, "info": 200, "warning": 1000, "error": 1000}
"""For a new worker."""
_SHORT = reprlib.Repr()  # a mod's own event may hold megabytes
_SHORT.maxlevel, _SHORT.maxdict, _SHORT.maxstring = 3, 8, 80
_Heard = tuple[int, int, Emitted, str, str | None]


class LogFeed:
    """It keeps the newest of a burst. So whatever is dropped leaves a gap in `nth`, which readers show."""

    def __init__(self, mission_time: Callable[[], float]) -> None:
        self._mission_time = mission_time
        self._heard = {kind: deque[_Heard](maxlen=most) for kind, most in MOST_PER_FRAME.items()}
        self._past = {kind: deque[LogEntry](maxlen=most) for kind, most in REMEMBERED.items()}
        self._counts = Counter[str]()
        self._seq = self._taken = 0

    def hear(self, emitted: Emitted) -> None:
        data = emitted.data
        text = data.describe() if isinstance(data, Event) else None
        level = "error" if isinstance(data, ModFailed) else data.level if isinstance(data, Log) else "info"
        kind = "routine" if text is None else level
        self._seq += 1
        self._counts[kind] += 1
        self._heard[kind].append((self._seq, self._counts[kind], emitted, level, text))

    def take(self) -> Logged | None:
        if self._taken == self._seq:
            return None
        self._taken, entries, now = self._seq, [], self._mission_time()
        for kind, heard in self._heard.items():
            fresh = [_entry(*each, now) for each in heard]
            heard.clear()
            self._past[kind] += fresh
            entries += fresh
        return _in_order(entries)

    def past(self) -> Logged:
        return _in_order(entry for entries in self._past.values() for entry in entries)


def _in_order(entries: Iterable[LogEntry]) -> Logged:
    return Logged(sorted(entries, key=attrgetter("seq")))


def _entry(seq: int, nth: int, emitted: Emitted, level: str, text: str | None, now: float) -> LogEntry:
    data = emitted.data
    details = None if text is not None else data if isinstance(data, Event) else _SHORT.repr(data)
    about = data.mod if isinstance(data, ModStarted | ModReloaded | ModStopped | ModFailed) else emitted.source
    time = data.at if isinstance(data, MilestoneReached) else now  # a jump in time passes several in one frame
    return LogEntry(seq, emitted.t, emitted.event, emitted.source, level, text, details, nth, about, time)
