"""Changes some mods' folders and `mods.lock`, all or none.

The new files wait in `mods/.change`, and the folders change places by renames. Replacing the lock, which is one
rename, makes the change final. After a kill, `recover` undoes the renames or finishes, whichever the lock says.
"""

import contextlib
import errno
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

import msgspec

from hardpoint.mission.mission import DATA_FOLDER, LOCK_FILE
from hardpoint.mission.paths import in_any_case
from hardpoint.mission.text import shown
from hardpoint.state.memory import Row
from hardpoint.storage import saved
from hardpoint.storage.output_file import open_locked
from hardpoint.system.patience import patiently

PATIENCE_SECONDS = 20


class FolderMoves(msgspec.Struct):
    incoming: list[str]
    outgoing: dict[str, str]
    """By id, the name under which each folder is kept."""
    states: dict[str, Row]
    """The states that go with the incoming mods."""
    data_folder: str


class Change:
    def __init__(self, mission_folder: Path) -> None:
        self.mods = in_any_case(mission_folder / "mods")
        self.lock = mission_folder / LOCK_FILE
        self.kept = mission_folder / DATA_FOLDER / "mods"
        """The versions that were replaced."""
        self.history = self.kept / "history.json"
        self._work = self.mods / ".change"
        self._moving = self._work / "moving.json"
        self._new_lock = self.lock.with_name(f".{LOCK_FILE}.new")
        self._new_history = self.history.with_suffix(".new")

    def stage(
        self, name: str, mods: Mapping[str, Mapping[str, bytes]], lock: bytes, history: bytes, moves: FolderMoves
    ) -> None:
        """Write all that takes room, so that a full disk is met before anything has changed."""
        for folder in ("new", "old"):
            (self._work / folder).mkdir(parents=True)
        for id, files in mods.items():
            write_files(self._work / "new" / id, files)
        _write(self._new_lock, lock)
        _write(self._new_history, history)
        _write(self._work / f"{name}.json", msgspec.json.encode(moves))

    def claim(self, name: str = "moving", patience: float = PATIENCE_SECONDS) -> BinaryIO:
        """Whoever moves the folders holds this, until they close it or die."""
        self.kept.mkdir(parents=True, exist_ok=True)
        give_up = time.monotonic() + patience
        while True:
            try:
                return open_locked(self.kept / f".{name}")
            except BlockingIOError:
                if time.monotonic() >= give_up:
                    problem = "another change is under way; try again when it has ended"
                    raise OSError(errno.EBUSY, problem, shown(self.mods)) from None
                time.sleep(0.02)

    def is_staged(self, name: str) -> bool:
        """A request that a killed command left must not move in another command's files."""
        return (self._work / f"{name}.json").exists()

    def move_in(self, name: str) -> None:
        patiently((self._work / f"{name}.json").rename, self._moving)
        for source, target in self._renames():
            patiently(source.rename, target)

    def commit(self) -> None:
        patiently(self._new_lock.replace, self.lock)

    def is_committed(self) -> bool:
        """Until it has ended."""
        return self._moving.exists() and not self._new_lock.exists()

    def end(self, states_are_saved: bool = False) -> None:
        """Finish a change that was committed, and undo any other."""
        if self._moving.exists():
            if self.is_committed():
                self._finish(states_are_saved)
            else:
                self._undo()
            patiently(self._moving.unlink)
        for file in (self._new_lock, self._new_history):
            patiently(file.unlink, missing_ok=True)
        with contextlib.suppress(OSError):
            patiently(shutil.rmtree, self._work)

    def recover(self) -> None:
        """Before the mods are read. It waits for a change that is under way."""
        if os.path.lexists(self._moving):
            with self.claim():
                if self._moving.exists():
                    self.end()

    def _planned(self) -> FolderMoves:
        return msgspec.json.decode(self._moving.read_bytes(), type=FolderMoves)

    def _renames(self) -> Iterator[tuple[Path, Path]]:
        moves = self._planned()
        yield from ((self.mods / id, self._work / "old" / id) for id in moves.outgoing)
        yield from ((self._work / "new" / id, self.mods / id) for id in moves.incoming)

    def _undo(self) -> None:
        for source, target in reversed(list(self._renames())):
            if os.path.lexists(target) and not os.path.lexists(source):
                patiently(target.rename, source)

    def _finish(self, states_are_saved: bool) -> None:
        moves = self._planned()
        for id, row in {} if states_are_saved else moves.states.items():
            if not saved.holds(Path(moves.data_folder), id, row):
                saved.replace(Path(moves.data_folder), id, row)
        for id, name in moves.outgoing.items():
            if os.path.lexists(old := self._work / "old" / id):
                try:
                    patiently(old.rename, self.kept / name)
                except OSError:  # they are on two disks
                    shutil.rmtree(self.kept / name, ignore_errors=True)
                    shutil.copytree(old, self.kept / name, symlinks=True)
        with contextlib.suppress(FileNotFoundError):
            patiently(self._new_history.replace, self.history)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        _write(folder / name, content)


def _write(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
