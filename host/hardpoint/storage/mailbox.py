"""How a command asks something of the host that uses a data folder: with files, so that it needs no console."""

import contextlib
import os
import sqlite3
import time
import uuid
from pathlib import Path

from hardpoint.core.errors import MissionError, Place
from hardpoint.mission.text import shown
from hardpoint.storage.lock import InUse, Lock
from hardpoint.system.patience import patiently

PATIENCE_SECONDS = 30


class Mailbox:
    """A host holds the lock for as long as it listens."""

    def __init__(self, data_folder: Path) -> None:
        self._folder = data_folder / "requests"
        self._lock = Lock(self._folder)
        self._is_listening = False
        self._to_make = [each for each in (self._folder, *self._folder.parents) if not os.path.lexists(each)]

    def take(self) -> tuple[str, bytes] | None:
        """For the host: a request that has come, with the name to answer it by."""
        try:
            stale = [] if self._is_listening else self._letters(".request", ".answer")
            self._lock.hold()
            self._is_listening = True
            for file in stale:  # whoever sent it has given up
                file.unlink(missing_ok=True)
            for file in self._letters(".request"):
                request = file.read_bytes()
                file.unlink()
                return file.stem, request
        except (InUse, OSError, sqlite3.Error):  # another host listens, or the folder cannot be used
            pass
        return None

    def answer(self, name: str, answer: bytes) -> None:
        with contextlib.suppress(OSError):
            self._put(self._folder / f"{name}.answer", answer)

    def close(self) -> None:
        """A run that has saved nothing leaves no folder behind."""
        self._lock.release()
        if self._is_listening:
            with contextlib.suppress(OSError):
                (self._folder / "lock").unlink()
                for folder in self._to_make:
                    folder.rmdir()

    def has_host(self) -> bool:
        if not (self._folder / "lock").exists():
            return False
        try:
            self._lock.hold()
        except InUse:
            return True
        except sqlite3.Error as error:
            raise self._error(f"cannot be used ({error}). Run this as the user who runs the host.") from None
        self._lock.release()
        return False

    def ask(self, request: bytes) -> bytes:
        """For a command."""
        letter = self._folder / f"{uuid.uuid4().hex}.request"
        answer, began = letter.with_suffix(".answer"), time.monotonic()
        self._put(letter, request)
        try:
            while not answer.exists():
                if not self.has_host() and not answer.exists():
                    raise self._error("its host stopped or crashed before it answered. The log says why.")
                if time.monotonic() - began > PATIENCE_SECONDS * (1 if letter.exists() else 4):
                    raise self._error("its host does not answer. See `hardpoint ctl health`.")
                time.sleep(0.02)
            return patiently(answer.read_bytes)
        finally:
            for file in (letter, answer):
                with contextlib.suppress(OSError):
                    file.unlink()

    def _letters(self, *suffixes: str) -> list[Path]:
        with contextlib.suppress(FileNotFoundError):
            return [self._folder / name for name in os.listdir(self._folder) if name.endswith(suffixes)]  # noqa: PTH208
        return []

    def _put(self, file: Path, content: bytes) -> None:
        (new := file.with_suffix(".new")).write_bytes(content)
        patiently(new.replace, file)

    def _error(self, problem: str) -> MissionError:
        return MissionError(problem, Place(shown(self._folder.parent)))
