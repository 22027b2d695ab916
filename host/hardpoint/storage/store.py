"""A host's data folder: two copies of the saved states, a lock, and the thread that writes.

Each save goes to one copy and then to the other, so whichever is damaged, the other is as recent. The thread
spends its time inside SQLite, without the GIL.
"""

import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path

from hardpoint.core.errors import MissionError, Place
from hardpoint.mission.text import shown
from hardpoint.storage import database
from hardpoint.storage.rows import Row

RETRY_SECONDS = 2.0


class Store:
    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        """`warn` may be called from any thread. Raises `MissionError` if the folder must not be used."""
        self.rows: dict[str, Row] = {}
        self._folder = folder
        self._files = (folder / "state.sqlite", folder / "state.backup.sqlite")
        self._warn = warn
        self._lock: sqlite3.Connection | None = None
        self._written: dict[Path, dict[str, Row]] = {}
        self._damaged: set[Path] = set()
        self._failing = self._closing = self._unreadable = False
        self._wake = threading.Event()
        for file in self._files:
            database.refuse_if_newer(file)
        try:
            self._take_lock()
        except (OSError, sqlite3.Error):
            pass  # the first write reports it
        self._load()
        self._write()
        self._thread = threading.Thread(target=self._keep_writing, name="hardpoint-store", daemon=True)
        self._thread.start()

    def put(self, mod: str, row: Row) -> None:
        if self.rows.get(mod) != row:
            self.rows[mod] = row
            self._wake.set()

    def close(self) -> None:
        self._closing = True
        self._wake.set()
        self._thread.join()
        if self._failing:
            self._warn(f"{shown(self._folder)}: the latest state could not be saved.")
        if self._lock:
            self._lock.close()

    def _take_lock(self) -> None:
        """SQLite's own lock, which works on every system and goes with a killed process."""
        self._folder.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(self._folder / "lock", timeout=0, isolation_level=None, check_same_thread=False)
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            lock.close()
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise MissionError(
                "is in use by another running host. Stop that one, or give this one its own host.data_dir.",
                Place(shown(self._folder)),
            ) from None
        self._lock = lock

    def _load(self) -> None:
        for file in self._files:
            try:
                if file.exists():
                    self._written[file] = database.read(file)
            except database.Damaged:
                self._damaged.add(file)
            except (OSError, sqlite3.Error) as error:
                self._unreadable = True
                self._warn(f"{shown(file)} cannot be read ({error}). So as not to lose it, this run saves nothing.")
        self.rows = dict(next(iter(self._written.values()), {}))
        outcome = "The last good copy is used." if self._written else "There is no good copy, so mods start afresh."
        for file in sorted(self._damaged):
            self._warn(f"{shown(file)} is damaged, and is set aside as {file.name}.damaged-N. {outcome}")

    def _keep_writing(self) -> None:
        while True:
            self._wake.wait(RETRY_SECONDS if self._failing else None)
            self._wake.clear()
            last = self._closing
            self._write()
            if last:
                return

    def _write(self) -> None:
        if self._unreadable:
            return
        rows = dict(self.rows)
        try:
            if self._lock is None:
                self._take_lock()
            for file in self._files:
                self._write_file(file, rows)
        except (OSError, sqlite3.Error, MissionError) as error:
            if not self._failing:
                cause = error.problem if isinstance(error, MissionError) else getattr(error, "strerror", error)
                self._warn(
                    f"{shown(self._folder)}: state cannot be saved ({cause}). The mission runs on, and saving is "
                    "tried again; free some space, make the folder writable, or set host.data_dir."
                )
            self._failing = True
        else:
            if self._failing:
                self._warn(f"{shown(self._folder)}: state is being saved again.")
            self._failing = False

    def _write_file(self, file: Path, rows: dict[str, Row]) -> None:
        if file in self._damaged:
            if file.exists():
                database.set_aside(file)
            self._damaged.remove(file)
        if file not in self._written or not file.exists():
            database.create(file, rows)
        elif changed := {mod: row for mod, row in rows.items() if self._written[file].get(mod) != row}:
            try:
                database.update(file, changed)
            except sqlite3.Error as error:
                if database.is_damage(error):
                    self._damaged.add(file)
                raise
        self._written[file] = rows
