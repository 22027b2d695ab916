"""Keeps a data folder for one process, with an SQLite lock: it works everywhere and goes with a killed process."""

import os
import sqlite3
from pathlib import Path

from hardpoint.core.errors import MissionError, Place
from hardpoint.mission.text import shown
from hardpoint.storage import database


class InUse(MissionError):
    pass


class Lock:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "lock"
        self._held: tuple[sqlite3.Connection, os.stat_result] | None = None

    def hold(self) -> None:
        """Take the lock, or take it again if its file is no longer the one that was locked."""
        if self._held and self._file.exists() and os.path.samestat(self._held[1], self._file.stat()):
            return
        self.release()
        self._file.parent.mkdir(parents=True, exist_ok=True)
        if self._file.is_dir():
            database.set_aside(self._file)
        try:
            self._take()
        except sqlite3.Error as error:
            if not database.is_damage(error):
                raise
            os.truncate(self._file, 0)  # in place, so that two hosts which mend it at once still lock one file
            self._take()

    def release(self) -> None:
        if self._held:
            self._held[0].close()
            self._held = None

    def _take(self) -> None:
        connection = sqlite3.connect(self._file, timeout=0, isolation_level=None, check_same_thread=False)
        try:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
            self._held = (connection, self._file.stat())
        except (OSError, sqlite3.Error) as error:
            connection.close()
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                raise
            raise InUse(
                "is in use by another running host. Stop that one, or give this one its own host.data_dir.",
                Place(shown(self._file.parent)),
            ) from None
