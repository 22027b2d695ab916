"""Plays a journal back through the door, one step at a time."""

import contextlib
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from hardpoint.core.door import Inlet
from hardpoint.core.errors import LimitExceeded, MissionError, Place
from hardpoint.core.events import Emitted
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Owner
from hardpoint.core.records import ModFailed
from hardpoint.core.workers import NoWorkers
from hardpoint.journal.causes import Causes
from hardpoint.journal.comparison import Comparison, Difference, failures_in
from hardpoint.journal.files import EditsIn, KeptFiles
from hardpoint.journal.mission import RecordedMission
from hardpoint.journal.reader import Reader
from hardpoint.journal.records import BETWEEN_FRAMES, START, Codecs, Entry, Header
from hardpoint.journal.steps import DAMAGE, StepQueue, damaged
from hardpoint.mission.layers import Override
from hardpoint.mission.text import shown
from hardpoint.mods import files
from hardpoint.mods.manager import STOPPED_AT_LIMIT, ModManager
from hardpoint.mods.switches import failure_of
from hardpoint.watch.records import Edits, pack

T = TypeVar("T")


class Player:
    def __init__(self, path: Path, mods: Sequence[Path], overrides: Sequence[Override], trust: bool) -> None:
        self.ended = self.at_prompt = False
        self.changed_at: float | None = None
        """When a line at the prompt first changed something."""
        self.unmatched: Counter[str] = Counter()
        """The input that found nothing waiting for it, in words for a mod's author."""
        self.notes: list[str] = []
        self.path = path
        self._reader = Reader(path)
        try:
            self.header = header = msgspec.convert(self._reader.header, Header)
        except DAMAGE as error:
            raise damaged(self._reader, error) from None
        self._scratch = tempfile.TemporaryDirectory(prefix="hardpoint-replay-", ignore_cleanup_errors=True)
        folder = Path(self._scratch.name)
        self._settings = {Path(name): text.encode() for name, text in header.files if text is not None}
        self._edits = EditsIn(path, trust, pack(_working_copies(mods)), self._save_settings)
        self.mission = RecordedMission(header, folder, self._settings, overrides, self._edits.replaced)
        self._codecs = Codecs({Edits: self._edits, Path: KeptFiles(folder)})
        self._causes = Causes(header)
        self._comparison = Comparison(header.events, lambda id: self._mods.has_known(id), self._causes_of)
        self._steps = StepQueue(self._reader)
        self._dt, self._repeats = 0.0, 0
        """This step's length, and how many more frames are just like it."""
        self.sent: list[Entry] = []
        """This step's input that waits at the door."""
        self._found: dict[str, deque[Entry]] = {}
        self._files: dict[str, Any] = {}
        self.stops: list[tuple[int, Owner, float]] = []
        """The mods that ran out of time in this step: after how many events, and the time that each had used."""
        self._events_in_step = 0
        self._is_starting = True
        self._unrepeated: dict[str, None] = {}

    @property
    def difference(self) -> Difference | None:
        return self._comparison.difference

    def attach(self, kernel: Kernel, mods: ModManager, stop: Callable[[], None]) -> None:
        self._kernel, self._mods, self._stop = kernel, mods, stop
        kernel.dry, kernel.door.playback, kernel.background.workers = True, self, NoWorkers(kernel.lifeline)
        kernel.wall_clock.guess = lambda: self.header.began + kernel.clock.now
        kernel.events.listen(self._hear)
        if self._steps.next_dt() != START:
            raise self._reader.too_short("ends before its run had started")
        self._comparison.active = not self.header.follows  # in the run, the mods did not start here
        self._begin_next()

    def begin_frame(self, dt: float) -> float:
        """Gives the recorded frame's length."""
        if self._repeats:
            self._repeats -= 1
            return self._dt
        if self._is_starting:
            self._is_starting, self._comparison.active = False, True
        self._open_between_frames()
        if self._steps.has_a_frame():
            self._begin_next()
            return self._dt
        self._leave_the_record()
        return dt

    def stop_as_recorded(self, at_last: bool = False) -> None:
        """Whether a mod runs out of time depends on the machine, so it is stopped where it was."""
        for events_before, owner, seconds in self.stops:
            is_due = at_last or (self._events_in_step >= events_before and owner.budget.seconds != seconds)
            if is_due and owner.alive:
                with contextlib.suppress(LimitExceeded):
                    owner.exceed_time()

    def begin_stop(self) -> None:
        if self.ended:
            self._open_between_frames()
        if self.ended and self._steps.next_dt() is not None:
            self._begin_next()
        else:
            self._leave_the_record()
        if self.ended and (crash := self._reader.crash) and crash.mod and crash.mod not in self._edits.replaced:
            self._kernel.report(failure_of(crash, ""))

    def close(self) -> None:
        self._comparison.end_step()
        self.notes += [f"The run had this failure, and the replay did not: {each}" for each in self._unrepeated]
        self._steps.close()
        self._scratch.cleanup()

    def take_sent(self) -> Iterator[tuple[Inlet[Any], Any]]:
        entries, self.sent = self.sent, []
        for entry in entries:
            if inlet := self._kernel.door.inlets.get(entry.name):
                yield from ((inlet, item) for item in self._unpacked(entry, inlet.kind))
            else:
                self.note_unmatched(f"input for {entry.name.partition('.')[0]}, which is not running as it was")

    def polled(self, name: str, kind: Any) -> Iterator[Any]:
        return chain.from_iterable(self._unpacked(entry, kind) for entry in self._found.pop(name, ()))

    def answer(self, name: str, kind: Any, default: T) -> T:
        if name.startswith(STOPPED_AT_LIMIT) and name.removeprefix(STOPPED_AT_LIMIT) in self._edits.replaced:
            return default
        entries = self._found.get(name)
        while entries:
            for answer in self._unpacked(entries.popleft(), kind):
                if kind is Path:  # a changed mod may read it at another time
                    self._files[name] = answer
                return answer  # type: ignore[no-any-return]
        return self._files.get(name, default)  # type: ignore[no-any-return]

    def note_unmatched(self, what: str) -> None:
        self.unmatched[what] += 1

    def note_unrepeatable(self, mod: str, place: Place | None, what: str) -> None:
        self._causes.note(mod, place, what)

    def _causes_of(self, difference: Difference) -> list[str]:
        """A changed mod is cause enough."""
        return [] if self._edits.replaced else self._causes.of(difference, (v.draft for v in self._mods.running()))

    def _unpacked(self, entry: Entry, kind: Any) -> list[Any]:
        try:
            if entry.way != "said":
                return list(self._codecs.of(entry.name, kind).unpack(entry.data))
            kernel = self._kernel
            for event, source, data in entry.data:
                declared = kernel.events.declared.get(event)
                said = msgspec.convert(data, declared.kind) if declared else data
                if isinstance(said, ModFailed):
                    kernel.report(said)
                else:
                    kernel.events.queue.append((event, source, said, bool(declared and declared.frozen)))
            return []
        except DAMAGE as error:
            raise damaged(self._reader, error) from None

    def _open_between_frames(self) -> None:
        while self._steps.next_dt() == BETWEEN_FRAMES:
            self._begin_next()
            self._kernel.door.open(ticked=False)
            self._kernel.settle()
            self._kernel.runner.new_frame()

    def _begin_next(self) -> None:
        step, times = self._steps.take()
        self._dt, self._repeats = step.dt, times - 1
        self.sent, self._found, self.stops, self._events_in_step = [], {}, [], 0
        for entry in step.entries:
            if entry.way == "sent":
                self.sent.append(entry)
                continue
            self._found.setdefault(entry.name, deque()).append(entry)
            mod = entry.name.removeprefix(STOPPED_AT_LIMIT)
            if mod != entry.name and mod not in self._edits.replaced and (owner := self._mods.owner_of(mod)):
                self.stops.append((entry.events_before, owner, owner.budget.seconds))
        self._kernel.before_each_event = self.stop_as_recorded if self.stops else None
        self._comparison.expect(step.events)
        if self.header.follows and not self._edits.replaced:
            self._unrepeated |= dict.fromkeys(failures_in(step.events))
        if not (self.ended or self._steps.has_a_frame()):
            self._end()

    def _end(self) -> None:
        self.ended = True
        self._stop()
        if crash := self._reader.crash:
            cause = crash.mod or "the host"
            self.notes.append(f"{shown(self.path)} ends up to 2 s before {cause} {crash.what}.")
        elif self._reader.cut:
            self.notes.append(f"{shown(self.path)} was cut short, as by a crash. It has played up to the cut.")
        elif self._steps.next_dt() is None:
            self.notes.append(f"{shown(self.path)} was full here. The run goes on in the next journal.")

    def _leave_the_record(self) -> None:
        self._comparison.end_step()
        self._comparison.active = False
        self.sent, self._found = [], {}

    def _hear(self, emitted: Emitted) -> None:
        self._events_in_step += 1
        if type(emitted.data) is ModFailed:
            self._unrepeated.pop(emitted.data.message, None)
        if self._comparison.active:
            self._comparison.hear(emitted)

    def _save_settings(self, path: Path, content: bytes | None) -> bool:
        if path not in self.mission.files:
            return False
        if content is None:
            self._settings.pop(path, None)
        else:
            self._settings[path] = content
        return True


def _working_copies(roots: Sequence[Path]) -> dict[Path, files.Snapshot | None]:
    for root in roots:
        if not root.exists():
            raise MissionError("no such file or folder. Check the path.", Place(f"--mods {root}"))
    paths = files.candidates(root.absolute() for root in roots).values()
    return {path: files.take_snapshot(path, files.signature(path)) for path in paths}
