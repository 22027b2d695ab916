"""File events from watchdog. They are only hints: the watcher trusts what it then finds on disk."""

import os
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import EventEmitter, ObservedWatch

from hardpoint.watch.finished import Close

MAX_WAITING_EVENTS = 10_000
STOP_SECONDS = 1.0


class Touch(NamedTuple):
    path: str
    when: float
    close: Close | None = None


class FileEvents(FileSystemEventHandler):
    def __init__(self) -> None:
        self.touched: deque[Touch] = deque(maxlen=MAX_WAITING_EVENTS)
        self.being_written: dict[str, float] = {}
        """Files written to and not yet closed, where the system reports closes, with the last write's time."""
        self._opened: dict[str, int] = {}
        self._watches: dict[tuple[Path, bool, int], ObservedWatch | None] = {}
        # watchdog prints this when it finds a new folder twice, which does no harm.
        warnings.filterwarnings("ignore", "Callback with id .* already exists", RuntimeWarning)
        self._observer = Observer()
        self._observer.start()

    def watch(self, folders: Mapping[Path, bool]) -> None:
        """Watch just these folders, each recursively or not. One that was replaced is watched anew."""
        wanted = set()
        for folder, recursive in folders.items():
            try:
                wanted.add((folder, recursive, folder.stat().st_ino))
            except OSError:
                continue
        for key, watch in list(self._watches.items()):
            if key not in wanted or (watch and not self._is_alive(watch)):
                del self._watches[key]
                if watch:
                    _stop(each for each in self._observer.emitters if each.watch == watch)
                    self._observer.unschedule(watch)
        for key in wanted - self._watches.keys():
            try:
                self._watches[key] = self._observer.schedule(self, str(key[0]), recursive=key[1])
            except OSError:  # out of the system's watches; the watcher's sweep still finds every change
                self._watches[key] = None

    def close(self) -> None:
        _stop(self._observer.emitters)
        self._observer.stop()
        self._observer.join()

    def dispatch(self, event: FileSystemEvent) -> None:
        path, kind, now = os.fsdecode(event.src_path), event.event_type, time.monotonic()
        if kind == "opened":
            self._opened[path] = self._opened.get(path, 0) + 1
        elif kind == "closed_no_write":
            if (left := self._opened.pop(path, 0) - 1) > 0:
                self._opened[path] = left
        elif kind == "modified":
            if event.is_directory:
                return
            if path in self._opened:
                self.being_written[path] = now
            self.touched.append(Touch(path, now))
        elif kind == "created":
            self.touched.append(Touch(path, now))
        elif kind == "moved":
            self._moved(path, os.fsdecode(event.dest_path), now)
        else:
            self._opened.pop(path, None)
            self.being_written.pop(path, None)
            self.touched.append(Touch(path, now, _close(path, by_rename=False) if kind == "closed" else None))

    def is_open(self, path: str) -> bool:
        return path in self._opened

    def _moved(self, path: str, destination: str, now: float) -> None:
        """A writer keeps its hold on a file that is renamed."""
        self._opened.pop(destination, None)
        self.being_written.pop(destination, None)
        if path in self._opened:
            self._opened[destination] = self._opened.pop(path)
        if path in self.being_written:
            self.being_written[destination] = self.being_written.pop(path)
        self.touched.append(Touch(path, now))
        self.touched.append(Touch(destination, now, _close(destination, by_rename=True)))

    def _is_alive(self, watch: ObservedWatch) -> bool:
        """A deleted folder's watch ends, and its successor may be given the same inode."""
        return any(emitter.watch == watch and emitter.is_alive() for emitter in self._observer.emitters)


def _stop(emitters: Iterable[EventEmitter]) -> None:
    """On Windows, watchdog can cancel a folder's read just before it begins, and then wait for that read for ever."""
    for emitter in list(emitters) if sys.platform == "win32" else ():
        (stopping := threading.Thread(target=emitter.stop, name="hardpoint-unwatch", daemon=True)).start()
        stopping.join(STOP_SECONDS)


def _close(path: str, by_rename: bool) -> Close | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return Close((status.st_size, status.st_mtime_ns), by_rename)
