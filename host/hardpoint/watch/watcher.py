"""Notices saves, and hands over each one only when it is whole.

A file event makes its mod a suspect. A slow sweep finds what no event told of. A suspect is read once it has
been quiet for a while, or sooner if its writer has finished the one file that is being worked on. All of this runs
between frames, since a busy thread would stall them.
"""

import math
import os
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hardpoint.mission.mission import Mission
from hardpoint.mission.text import shown
from hardpoint.mods import files
from hardpoint.mods.files import Signature, Snapshot
from hardpoint.watch.finished import Close, is_finished
from hardpoint.watch.targets import PluginFile, Target, Targets
from hardpoint.watch.writers import is_open_for_writing

if TYPE_CHECKING:
    from hardpoint.watch.file_events import FileEvents

QUIET = 0.12
QUIET_AFTER_CLOSE = 0.06
"""Time for a writer to open the file again, or to go on to the next file."""
QUIET_WITHOUT_EVENTS = 0.7
WAIT_FOR_MISSING = 1.5
"""For a file that is gone or empty: some editors delete or truncate, then write."""
WAIT_FOR_WRITER = 30.0
"""Where only events tell that a file is open, since the event of its close can be lost."""
TELL_OF_WRITER = 5.0
WAIT_FOR_OTHERS = 1.0
SWEEP_EVERY = 0.5
SWEEP_SLICE = 0.0003

Changes = dict[Path, Snapshot | None]
"""By mod or settings file. None means that it is gone."""


@dataclass
class _Suspect:
    since: float
    quiet: float
    signature: Signature | None = None
    closes: tuple[Close, ...] = ()
    tried_early: bool = False


class FileWatcher:
    def __init__(self, mission: Mission, live: bool, warn: Callable[[str], None]) -> None:
        self.targets = Targets(mission)
        self.saved_plugin_files: list[Path] = []
        """`poll` adds to it, and its reader empties it."""
        self.patient = False
        """Whether a file that has become shorter waits as a missing one does. It may be half of a save."""
        self.hears_events = True
        """If not, it does from the first sweep, which finds any save before then. A short run is over sooner."""
        self._live, self._warn = live, warn
        self._open_since: dict[Target, float] = {}
        self._events: FileEvents | None = None
        self._handed_over: dict[Target, Signature] = {}
        self._worked_on: dict[Path, tuple[str, bytes]] = {}
        """For each mod whose last change was to one file, such as its only one: that file's name and text."""
        self._suspects: dict[Target, _Suspect] = {}
        self._sweep: Iterator[None] | None = None
        self._next_sweep = time.monotonic() + SWEEP_EVERY

    def scan(self) -> Changes:
        """Every mod and settings file as it is now, with no waiting. One that is being written comes later."""
        self._suspects = {path: each for path, each in self._suspects.items() if isinstance(path, PluginFile)}
        changes: Changes = {}
        targets = self._look()
        for path in dict.fromkeys([*targets, *self._handed_over]):
            if isinstance(path, Path):
                signature = _signature(path, targets)
                if not (self._live and self._is_being_written(path, signature, time.monotonic(), tell_after=0)):
                    self._hand_over(path, signature, changes)
        return changes

    def watch_plugin_file(self, path: Path) -> None:
        """Its saves count from now."""
        file = PluginFile(path)
        self.targets.plugin_files[file] = os.path.realpath(path)
        self.targets.known[file] = None
        self._handed_over[file] = files.signature(path)

    def forget_plugin_file(self, path: Path) -> None:
        file = PluginFile(path)
        for each in (self.targets.plugin_files, self.targets.known, self._handed_over, self._suspects):
            each.pop(file, None)

    def poll(self) -> Changes:
        """What has changed and settled. Nearly free when nothing has."""
        now = time.monotonic()
        while self._events and self._events.touched:
            self._hear(*self._events.touched.popleft())
        if self._live and now >= self._next_sweep:
            self._sweep_on(now)
        return (self._settled(now) or self._finished_early(now)) if self._suspects else {}

    @property
    def expects_a_save(self) -> bool:
        return bool(self._suspects)

    def close(self) -> None:
        if self._events:
            self._events.close()
        self._events, self._live = None, False

    def _look(self) -> dict[Target, None]:
        """Also keeps the watches on whatever folders the paths lead to now."""
        targets = self.targets.look()
        if self._live and self.hears_events and self.targets.mission.host.watch == "events":
            from hardpoint.watch.file_events import FileEvents  # watchdog is slow to import

            self._events = self._events or FileEvents()
            self._events.watch(self.targets.folders())
        elif self._events:
            self._events.close()
            self._events = None
        return targets

    def _hear(self, touched: str, when: float, close: Close | None) -> None:
        for file in self.targets.plugin_files_at(touched):
            self._suspects[file] = _Suspect(when, QUIET)
        path = Path(touched)
        if files.is_litter(path.name):
            return
        target = self.targets.holding(path)
        if target is None:
            return
        if target == path or files.is_mod_file(path.name) or not path.suffix or target.name == path.name:
            closes = self._suspects[target].closes if target in self._suspects else ()
            if close and files.is_mod_file(path.name):
                closes = (*closes[-1:], close)
            self._suspects[target] = _Suspect(when, QUIET, closes=closes)

    def _sweep_on(self, now: float) -> None:
        self._sweep = self._sweep or self._sweep_all()
        slice_ends = time.perf_counter() + SWEEP_SLICE
        for _ in self._sweep:
            if time.perf_counter() > slice_ends:
                return
        self._sweep, self._next_sweep = None, now + SWEEP_EVERY

    def _sweep_all(self) -> Iterator[None]:
        self.hears_events = True
        targets = self._look()
        for path in dict.fromkeys([*targets, *self._handed_over]):
            yield
            signature = _signature(path, targets)
            if signature != self._handed_over.get(path, {}) and path not in self._suspects:
                self._suspects[path] = _Suspect(time.monotonic(), QUIET_WITHOUT_EVENTS, signature)

    def _settled(self, now: float) -> Changes:
        # Mods saved together reload together, so the first waits a little for the rest.
        due = {path: each for path, each in self._suspects.items() if now >= each.since + each.quiet}
        still_saving = any(each.quiet < WAIT_FOR_MISSING for p, each in self._suspects.items() if p not in due)
        if not due or (still_saving and all(now < each.since + WAIT_FOR_OTHERS for each in due.values())):
            return {}
        changes: Changes = {}
        targets = self.targets.known if due.keys() <= self.targets.known.keys() else self._look()
        for path, suspect in sorted(due.items(), key=lambda item: item[0] not in self._handed_over):
            # A new mod may be a renamed one, which must not start before its old self has stopped.
            if path not in self._handed_over and any(
                each.signature == {} and isinstance(other, Path)
                for other, each in self._suspects.items()
                if other != path
            ):
                continue
            signature = _signature(path, targets)
            if signature == self._handed_over.get(path, {}):
                del self._suspects[path]
            elif (quiet := self._more_quiet(path, suspect, signature, now)) is not None:
                self._suspects[path] = _Suspect(now, quiet, signature)
            elif self._hand_over(path, signature, changes, patient=suspect.quiet < WAIT_FOR_MISSING):
                del self._suspects[path]
            else:
                self._suspects[path] = _Suspect(now, WAIT_FOR_MISSING, signature)
        return changes

    def _finished_early(self, now: float) -> Changes:
        """The file that is being worked on, saved by itself. Any other may be the first of several."""
        closed = [path for path, each in self._suspects.items() if each.closes and path in self._worked_on]
        if len(closed) != 1 or not isinstance(path := closed[0], Path):
            return {}
        suspect = self._suspects[path]
        if suspect.tried_early or now < suspect.since + QUIET_AFTER_CLOSE:
            return {}
        if any(self._is_real(other) for other in self._suspects if other != path):
            return {}
        name, old = self._worked_on[path]
        if not self._events or self._events.is_open(os.path.realpath(path / name if path.is_dir() else path)):
            return {}
        signature, suspect.tried_early = files.signature(path), True
        if self._changed(path, signature) != {name}:
            return {}
        snapshot = files.take_snapshot(path, signature)
        if not snapshot or name not in snapshot.files or files.signature(path) != signature:
            return {}
        if self._has_lost_text(path, signature) or self._is_being_written(path, signature, now):
            return {}
        if not is_finished(suspect.closes, signature[name][:2], old, snapshot.files[name]):
            return {}
        del self._suspects[path]
        self._remember(path, signature, snapshot)
        return {path: snapshot}

    def _is_real(self, suspect: Target) -> bool:
        """An editor's temporary file is a suspect too, until it is found to be gone."""
        return isinstance(suspect, PluginFile) or suspect in self._handed_over or os.path.lexists(suspect)

    def _more_quiet(self, path: Target, suspect: _Suspect, signature: Signature, now: float) -> float | None:
        if suspect.signature not in (None, signature):
            return QUIET_WITHOUT_EVENTS
        still_empty = path not in self._handed_over and not any(stamp[0] for stamp in signature.values())
        if (self._has_lost_text(path, signature) or still_empty) and suspect.quiet < WAIT_FOR_MISSING:
            return WAIT_FOR_MISSING
        return WAIT_FOR_MISSING if self._is_being_written(path, signature, now) else None

    def _has_lost_text(self, path: Target, signature: Signature) -> bool:
        sizes = ((stamp[0], signature.get(name, (0,))[0]) for name, stamp in self._handed_over.get(path, {}).items())
        return any(now < before and (self.patient or not now) for before, now in sizes)

    def _is_being_written(
        self, target: Target, signature: Signature, now: float, tell_after: float = TELL_OF_WRITER
    ) -> bool:
        path, before = target.path if isinstance(target, PluginFile) else target, self._handed_over.get(target, {})
        changed = [path / name if path.is_dir() else path for name in signature if signature[name] != before.get(name)]
        answers = {file: is_open_for_writing(file) for file in changed}
        open_files = [file for file, is_open in answers.items() if is_open]
        if None in answers.values() and self._events:
            heard = (real for real, when in self._events.being_written.copy().items() if now - when < WAIT_FOR_WRITER)
            open_files += [Path(real) for real in heard if self._is_part_of(real, target)]
        if not open_files:
            self._open_since.pop(target, None)
        elif now >= self._open_since.setdefault(target, now) + tell_after:
            self._open_since[target] = math.inf
            self._warn(
                f"{shown(open_files[0])} is open for writing in some program. It is read again once it is closed."
            )
        return bool(open_files)

    def _is_part_of(self, real: str, target: Target) -> bool:
        if isinstance(target, PluginFile):
            return self.targets.plugin_files.get(target) == real
        file = Path(real)
        return (files.is_mod_file(file.name) or file.name == target.name) and self.targets.holding(file) == target

    def _hand_over(self, path: Target, signature: Signature, changes: Changes, patient: bool = False) -> bool:
        if isinstance(path, PluginFile):
            self._handed_over[path] = signature
            if any(size for size, *_ in signature.values()):
                self.saved_plugin_files.append(path.path)
            return True
        snapshot = files.take_snapshot(path, signature)
        # On Windows a file cannot be read while its writer holds it.
        if patient and snapshot and (snapshot.problem or files.signature(path) != signature):
            return False
        changes[path] = snapshot
        self._remember(path, signature, snapshot)
        return True

    def _remember(self, path: Path, signature: Signature, snapshot: Snapshot | None) -> None:
        if changed := self._changed(path, signature):
            self._worked_on.pop(path, None)
        if not snapshot:
            self._handed_over.pop(path, None)
            return
        self._handed_over[path] = signature
        if len(changed) == 1 and files.is_mod_file(name := changed.pop()) and name in snapshot.files:
            self._worked_on[path] = name, snapshot.files[name]

    def _changed(self, path: Path, signature: Signature) -> set[str]:
        """The files that are new, different or gone."""
        return {name for name, _ in signature.items() ^ self._handed_over.get(path, {}).items()}


def _signature(target: Target, present: Collection[Target]) -> Signature:
    if target not in present:
        return {}
    return files.signature(target.path if isinstance(target, PluginFile) else target)
