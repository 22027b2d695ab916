"""A host's data folder: two copies of the saved states, and the thread that writes.

Each save goes to one copy and then to the other, so whichever is damaged, the other is as recent. The thread
spends its time inside SQLite, without the GIL. A file that has appeared or changed is read before it is written.
"""

import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path

from hardpoint.core.errors import MissionError
from hardpoint.mission.text import shown
from hardpoint.state.memory import Row
from hardpoint.storage import copies, database
from hardpoint.storage.database import ROUND
from hardpoint.storage.lock import Lock

RETRY_SECONDS = 2.0
"""The folder is looked at this often, even with nothing to write."""
FILES = ("state.sqlite", "state.backup.sqlite")


class Store:
    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        """`warn` may be called from any thread. Raises `MissionError` if the folder must not be used."""
        self.confirmed_at = time.monotonic()
        """When the state files last held all that was put."""
        self._folder = folder
        self._files = [folder / name for name in FILES]
        self._warn = warn
        self._lock = Lock(folder)
        self._guard = threading.Lock()
        """For the next four. It is never held across a use of the disk."""
        self._rows: dict[str, Row] = {}
        self._in_use: set[str] = set()
        self._to_copy: deque[tuple[str, Row]] = deque()
        self._to_tell: list[Callable[[], None]] = []
        self._protected: dict[str, Row] = {}
        """Found on disk after its mod had started without it. It stays in the files."""
        self._set_aside: dict[str, tuple[Path, Row]] = {}
        """Where those mods' own state goes instead."""
        self._written: dict[Path, dict[str, Row]] = {}
        self._stamps: dict[Path, object] = {}
        self._known: set[tuple[str, int]] = set()
        """Rows that this run has read or written, and so may replace."""
        self._damaged: set[Path] = set()
        self._failing = self._closing = False
        self._wake = threading.Event()
        for file in self._files:
            database.refuse_if_newer(file)
        try:
            self._lock.hold()
        except (OSError, sqlite3.Error):
            self._read_changed()  # a read-only folder still has its state; the first write reports the rest
        self._write()
        self._thread = threading.Thread(target=self._keep_writing, name="hardpoint-store", daemon=True)
        self._thread.start()

    def sizes(self) -> dict[str, int]:
        with self._guard:
            return {mod: len(row.data) for mod, row in self._rows.items() if mod != ROUND}

    def get(self, mod: str) -> Row | None:
        with self._guard:
            self._in_use.add(mod)
            return self._rows.get(mod)

    def put(self, rows: Mapping[str, Row], then: Callable[[], None] | None = None) -> None:
        """All reach the disk, or none. `then` is called on the store's thread, even if they could not be written."""
        with self._guard:
            self._in_use.update(rows)
            changed = {mod: self._rows.get(mod) for mod, row in rows.items() if self._rows.get(mod) != row}
            self._to_copy += [(mod, old) for mod, old in changed.items() if old and old.version < rows[mod].version]
            self._rows.update(rows)
            self._to_tell += [then] if then else []
        if changed or then:
            self._wake.set()

    def close(self) -> None:
        self._closing = True
        self._wake.set()
        self._thread.join()
        if self._failing:
            self._warn(f"{shown(self._folder)}: the latest state could not be saved.")
        self._lock.release()

    def _read_changed(self) -> Exception | None:
        """Take in each file that is not as this run left it. Returns the error, if one cannot be read."""
        found: dict[str, Row] = {}
        damaged, unreadable = [], None
        for file in self._files:
            try:
                if (stamp := _stamp(file)) == self._stamps.get(file):
                    continue
                self._known.update((mod, hash(row)) for mod, row in self._written.pop(file, {}).items())
                self._damaged.discard(file)
                if stamp:
                    database.refuse_if_newer(file)
                    database.undo_cut_save(file)
                    stamp = _stamp(file)  # so that the undoing is not taken for someone else's change
                    self._written[file] = database.read(file)
                    found = self._written[file] | found
            except database.Damaged:
                damaged.append(file)
            except (OSError, sqlite3.Error, MissionError) as error:
                unreadable = error
                self._stamps[file] = "unread"
                continue
            self._stamps[file] = stamp
        self._damaged.update(damaged)
        outcome = "The last good copy is used."
        if not (self._written or self._rows):
            outcome = "There is no good copy, so mods start afresh."
        for file in damaged:
            self._warn(f"{shown(file)} is damaged, and is set aside as {file.name}.damaged-N. {outcome}")
        for mod, row in found.items():
            if (mod, hash(row)) not in self._known:
                self._take_in(mod, row)
        return unreadable

    def _take_in(self, mod: str, row: Row) -> None:
        self._known.add((mod, hash(row)))
        with self._guard:
            if mod not in self._in_use or self._rows.get(mod) == row:
                self._rows[mod] = row
                return
        if mod == ROUND:  # this run's is the newer
            return
        self._protected[mod] = row
        self._warn(
            f"{shown(self._folder)} now holds saved state that {mod} started without. It is left as it is: restart "
            f"the host to go on from it. This run's state is set aside as a copy; see `hardpoint state show {mod}`."
        )

    def _keep_writing(self) -> None:
        while True:
            self._wake.wait(RETRY_SECONDS)
            self._wake.clear()
            last = self._closing
            self._write()
            if last:
                return

    def _write(self) -> None:
        began = time.monotonic()
        with self._guard:
            to_tell, self._to_tell = self._to_tell, []
        try:
            self._lock.hold()
            if unreadable := self._read_changed():
                self._fail(f"a state file cannot be read: {_cause(unreadable)}", "nothing is written over it")
                return
            self._write_all(to_tell)
        except (OSError, sqlite3.Error, MissionError) as error:
            self._fail(_cause(error), "free some space, make the folder writable, or set host.data_dir")
            return
        finally:
            _tell(to_tell)
        if self._failing and not self._protected:
            self._warn(f"{shown(self._folder)}: state is being saved again.")
        self._failing = False
        if not self._protected:
            self.confirmed_at = began

    def _fail(self, cause: str, advice: str) -> None:
        if not self._failing:
            self._warn(
                f"{shown(self._folder)}: state cannot be saved ({cause}). The mission runs on, and saving is "
                f"tried again; {advice}."
            )
        self._failing = True

    def _write_all(self, to_tell: list[Callable[[], None]]) -> None:
        with self._guard:
            rows = dict(self._rows)
        while self._to_copy:  # first, so that no migrated state is on disk without its copy
            copies.add(self._folder, "before-migration", *self._to_copy[0])
            self._to_copy.popleft()
        for file in self._files:
            self._write_file(file, rows | self._protected)
            _tell(to_tell)  # the first copy is the one that a start reads
        for mod in self._protected.keys() & rows.keys():
            aside = self._set_aside.get(mod)
            if aside is None or not aside[0].exists():
                self._set_aside[mod] = (copies.add(self._folder, "set-aside", mod, rows[mod]).file, rows[mod])
            elif aside[1] != rows[mod]:
                database.create(aside[0], {mod: rows[mod]})
                self._set_aside[mod] = (aside[0], rows[mod])

    def _write_file(self, file: Path, rows: dict[str, Row]) -> None:
        if self._written.get(file) == rows:
            return
        if _stamp(file) != self._stamps.get(file):
            raise OSError(f"{file.name} changed during the save")
        if file in self._damaged:
            database.set_aside(file)
            self._damaged.remove(file)
        if file not in self._written:
            database.create(file, rows)
        else:
            try:
                database.update(file, {mod: row for mod, row in rows.items() if self._written[file].get(mod) != row})
            except sqlite3.Error:
                self._stamps[file] = "unread"  # it may be damaged
                raise
        self._written[file], self._stamps[file] = rows, _stamp(file)


def _tell(waiting: list[Callable[[], None]]) -> None:
    while waiting:
        waiting.pop(0)()


def _stamp(file: Path) -> tuple[int, ...] | None:
    try:
        status = file.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def _cause(error: Exception) -> str:
    return error.problem if isinstance(error, MissionError) else str(getattr(error, "strerror", None) or error)
