"""Notices saves, and hands over each one only when it is whole.

A file event makes its mod a suspect. A slow sweep finds what no event told of. A suspect is read once it has
been quiet for a while. All of this runs between frames, since a busy thread would stall them.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hardpoint.mission.mission import Mission
from hardpoint.mods import files
from hardpoint.mods.file_events import FileEvents
from hardpoint.mods.files import Signature, Snapshot
from hardpoint.mods.targets import Targets

QUIET = 0.12
QUIET_WITHOUT_EVENTS = 0.7
WAIT_FOR_MISSING = 1.5
"""For a file that is gone or empty: some editors delete or truncate, then write."""
WAIT_FOR_WRITER = 30.0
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


class Watcher:
    def __init__(self, mission: Mission, live: bool) -> None:
        self.targets = Targets(mission)
        self._live = live
        self._events: FileEvents | None = None
        self._handed_over: dict[Path, Signature] = {}
        self._suspects: dict[Path, _Suspect] = {}
        self._sweep: Iterator[None] | None = None
        self._next_sweep = time.monotonic() + SWEEP_EVERY

    def scan(self) -> Changes:
        """Every mod and settings file as it is now, with no waiting."""
        self._suspects.clear()
        changes: Changes = {}
        targets = self._look()
        for path in dict.fromkeys([*targets, *self._handed_over]):
            self._hand_over(path, files.signature(path) if path in targets else {}, changes)
        return changes

    def poll(self) -> Changes:
        """What has changed and settled. Nearly free when nothing has."""
        now = time.monotonic()
        while self._events and self._events.touched:
            self._hear(*self._events.touched.popleft())
        if self._live and now >= self._next_sweep:
            self._sweep_on(now)
        return self._settled(now) if self._suspects else {}

    def close(self) -> None:
        if self._events:
            self._events.close()
        self._events, self._live = None, False

    def _look(self) -> dict[Path, None]:
        """Also keeps the watches on whatever folders the paths lead to now."""
        targets = self.targets.look()
        if self._live and self.targets.mission.host.watch == "events":
            self._events = self._events or FileEvents()
            self._events.watch(self.targets.folders())
        elif self._events:
            self._events.close()
            self._events = None
        return targets

    def _hear(self, touched: str, when: float) -> None:
        path = Path(touched)
        if files.is_litter(path.name):
            return
        target = self.targets.holding(path)
        if target is None:
            return
        if target == path or files.is_mod_file(path.name) or not path.suffix or target.name == path.name:
            self._suspects[target] = _Suspect(when, QUIET)

    def _sweep_on(self, now: float) -> None:
        self._sweep = self._sweep or self._sweep_all()
        for _ in self._sweep:
            if time.monotonic() - now > SWEEP_SLICE:
                return
        self._sweep, self._next_sweep = None, now + SWEEP_EVERY

    def _sweep_all(self) -> Iterator[None]:
        targets = self._look()
        for path in dict.fromkeys([*targets, *self._handed_over]):
            yield
            signature = files.signature(path) if path in targets else {}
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
                each.signature == {} for each in self._suspects.values() if each is not suspect
            ):
                continue
            signature = files.signature(path) if path in targets else {}
            if signature == self._handed_over.get(path, {}):
                del self._suspects[path]
            elif (quiet := self._more_quiet(path, suspect, signature, now)) is not None:
                self._suspects[path] = _Suspect(now, quiet, signature)
            elif self._hand_over(path, signature, changes, patient=suspect.quiet < WAIT_FOR_MISSING):
                del self._suspects[path]
            else:
                self._suspects[path] = _Suspect(now, WAIT_FOR_MISSING, signature)
        return changes

    def _more_quiet(self, path: Path, suspect: _Suspect, signature: Signature, now: float) -> float | None:
        if suspect.signature not in (None, signature):
            return QUIET_WITHOUT_EVENTS
        before = self._handed_over.get(path, {})
        lost = any(stamp[0] and not signature.get(name, (0,))[0] for name, stamp in before.items())
        still_empty = not before and not any(stamp[0] for stamp in signature.values())
        if (lost or still_empty) and suspect.quiet < WAIT_FOR_MISSING:
            return WAIT_FOR_MISSING
        for written, when in list(self._events.being_written.items()) if self._events else ():
            file = Path(written)
            ours = files.is_mod_file(file.name) or file.name == path.name
            if ours and now - when < WAIT_FOR_WRITER and self.targets.holding(file) == path:
                return WAIT_FOR_MISSING
        return None

    def _hand_over(self, path: Path, signature: Signature, changes: Changes, patient: bool = False) -> bool:
        snapshot = files.take_snapshot(path, signature)
        # On Windows a file cannot be read while its writer holds it.
        if patient and snapshot and (snapshot.problem or files.signature(path) != signature):
            return False
        changes[path] = snapshot
        if snapshot:
            self._handed_over[path] = signature
        else:
            self._handed_over.pop(path, None)
        return True
