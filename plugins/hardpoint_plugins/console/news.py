"""Gathers what the worker needs to hear of each frame."""

import itertools
import reprlib
from collections import deque
from collections.abc import Iterator
from typing import Any

from hardpoint import Emitted, Event, Log, ModFailed, PluginHandle
from hardpoint_plugins.console.protocol import (
    CycleEnded,
    Laser,
    LogEntry,
    Logged,
    Overlay,
    Relabel,
    Said,
    Slice,
    ToWorker,
    Unlabel,
)
from hardpoint_plugins.designations import Designation, DesignationPublished, DesignationRemoved
from hardpoint_plugins.picture import Chat, SymbolChanged
from hardpoint_plugins.ui import Mark, MarkAdded, MarkRemoved
from hardpoint_plugins.world import Unit, UnitDestroyed

MOST_LOGGED_PER_FRAME, MOST_ROUTINE_PER_FRAME = 200, 20
MOST_LASERS_PER_FRAME = 100
REMEMBERED_LOG = 200
_SHORT = reprlib.Repr()  # a mod's own event may hold megabytes
_SHORT.maxlevel, _SHORT.maxdict, _SHORT.maxstring = 3, 8, 80


class News:
    def __init__(self, hp: PluginHandle) -> None:
        self.reading_seconds = 0.0
        self._hp = hp
        self._messages: list[ToWorker] = []
        self._cycle: list[ToWorker] = []
        self._last_cycle: list[ToWorker] = []
        self._marks: dict[int, Mark | None] = {}
        self._lasers: dict[str, Designation | DesignationPublished | None] = {}
        self._labels: dict[str, dict[object, Relabel]] = {}
        self._log: list[LogEntry] = []
        self._routine: list[LogEntry] = []
        self._past_log: deque[LogEntry] = deque(maxlen=REMEMBERED_LOG)
        self._numbers = itertools.count(1)

    def slice_read(self, units: tuple[Unit, ...], seconds: float) -> None:
        self.reading_seconds += seconds
        self._messages.append(Slice(units))
        self._cycle.append(self._messages[-1])

    def cycle_ended(self, gone: tuple[str, ...]) -> None:
        self._messages.append(CycleEnded(self._hp.now(), gone))
        self._last_cycle, self._cycle = [*self._cycle, self._messages[-1]], []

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
            case SymbolChanged():
                change = Relabel(data.side, data.radar, data.unit, data.symbol, data.label, data.by)
                self._labels.setdefault(data.unit, {})[data.side, data.radar] = change
                self._messages.append(change)
            case UnitDestroyed():
                if self._labels.pop(data.unit, None):
                    self._messages.append(Unlabel(data.unit))
            case Chat():
                self._messages.append(Said(emitted.t, data.side, data.sender, data.origin, data.text))
        self._note(emitted, data)

    def take(self) -> list[ToWorker]:
        messages, self._messages = self._messages, []
        if self._marks or self._lasers:
            messages.append(Overlay(self._marks, dict(self._take_lasers())))
            self._marks = {}
        if self._log or self._routine:
            self._past_log += self._log
            messages.append(Logged(sorted(self._log + self._routine, key=lambda entry: entry.seq)))
            self._log, self._routine = [], []
        return messages

    def start_over(self) -> None:
        """For a new worker, which knows nothing."""
        labels = [change for by_view in self._labels.values() for change in by_view.values()]
        self._messages = [*self._last_cycle, *self._cycle, *labels, Logged(list(self._past_log))]
        self._marks = {mark.id: mark for mark in self._hp.use("ui").marks()}
        self._lasers = {entry.designator: entry for entry in self._hp.use("designations").all()}

    def _take_lasers(self) -> Iterator[tuple[str, Laser | None]]:
        designators = list(itertools.islice(self._lasers, MOST_LASERS_PER_FRAME))
        sides = {unit.name: unit.side for unit in self._hp.use("world").read(designators)} if designators else {}
        for name in designators:
            entry = self._lasers.pop(name)
            yield name, Laser(entry.code, entry.position, sides.get(name)) if entry and entry.position else None

    def _note(self, emitted: Emitted, data: Any) -> None:
        text = data.describe() if isinstance(data, Event) else None
        level = "error" if isinstance(data, ModFailed) else data.level if isinstance(data, Log) else "info"
        entries, most = (self._routine, MOST_ROUTINE_PER_FRAME) if text is None else (self._log, MOST_LOGGED_PER_FRAME)
        if len(entries) < most or level == "error":
            details = None if text is not None else data if isinstance(data, Event) else _SHORT.repr(data)
            entries.append(
                LogEntry(next(self._numbers), emitted.t, emitted.event, emitted.source, level, text, details)
            )
