"""`logs/` in the data folder: what a real-time run showed, with dates and times."""

import contextlib
import io
import itertools
import logging
import queue
import re
import sys
import threading
from collections.abc import Callable
from logging.handlers import QueueHandler, QueueListener, RotatingFileHandler
from pathlib import Path
from typing import BinaryIO

from hardpoint.cli.spool import PATIENCE_SECONDS
from hardpoint.cli.streams import Losses
from hardpoint.storage.output_file import open_locked

FILE_BYTES = 10_000_000
FILES = 5
LONGEST_ENTRY = 8000
MOST_WAITING = 10_000
_SECRET = re.compile(r"(?<=[#?&]token=)[^\s&]+|(?<=://)[^\s/]+(?=@)")


class RunLog:
    """Entries wait in memory until `begin`."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._queue = _DroppingQueue()
        self._files: _Files | None = None
        self._listener: QueueListener | None = None
        self._losses = Losses("the log in the data folder", say)

    def write(self, level: int, text: str) -> None:
        # Not through a logger, which a Python mod's own logging setup could silence.
        text = _SECRET.sub("***", text)[:LONGEST_ENTRY]
        self._queue.handle(logging.LogRecord("hardpoint", level, "", 0, text, None, None))
        self._tell_losses(last=False)

    def begin(self, folder: Path) -> None:
        self._files = _Files(folder)
        self._listener = _Listener(self._queue.waiting, self._files)
        self._listener.start()

    def begin_if_alone(self, folder: Path) -> None:
        """For a start that has failed. Beside a running host, it must change nothing."""
        if self._files:
            return
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            _claim_name(folder, "hardpoint").close()
            self.begin(folder)

    def close(self) -> None:
        if self._listener and self._files:
            stopping = threading.Thread(target=self._listener.stop, name="hardpoint-log", daemon=True)
            stopping.start()
            stopping.join(PATIENCE_SECONDS)
            if stopping.is_alive():
                self._queue.dropped += self._queue.waiting.qsize()
            else:
                self._files.close()
            self._tell_losses(last=True)

    def _tell_losses(self, last: bool) -> None:
        if self._files:
            self._losses.tell(self._queue.dropped + self._files.dropped, self._files.problem, last)


def _claim_name(folder: Path, name: str) -> BinaryIO:
    return open_locked(folder / f".{name}.lock")


class _DroppingQueue(QueueHandler):
    def __init__(self) -> None:
        self.waiting: queue.Queue[logging.LogRecord | None] = queue.Queue(MOST_WAITING)
        self.dropped = 0
        super().__init__(self.waiting)

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        self.dropped += 1


class _Listener(QueueListener):
    def __init__(self, waiting: "queue.Queue[logging.LogRecord | None]", files: logging.Handler) -> None:
        super().__init__(waiting, files)
        self._waiting = waiting

    def enqueue_sentinel(self) -> None:
        self._waiting.put(None)  # waits for room, where the standard one would raise


class _Files(RotatingFileHandler):
    """Runs that share a data folder each take their own name. A folder that is deleted is made again."""

    def __init__(self, folder: Path) -> None:
        # The handler measures a new entry in characters, each of which can be several bytes.
        size = FILE_BYTES - 6 * LONGEST_ENTRY
        super().__init__(folder / "hardpoint.log", "a", size, FILES - 1, "utf-8", True, "backslashreplace")
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S%z"))
        self.dropped = 0
        self.problem = "it does not keep up"
        self._folder = Path(self.baseFilename).parent
        self._claim: BinaryIO | None = None

    def shouldRollover(self, record: logging.LogRecord) -> int:  # noqa: N802
        if not Path(self.baseFilename).exists():
            self._close_file()
        return super().shouldRollover(record) and self._can_rename_all()

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        error = sys.exception()
        self.problem = getattr(error, "strerror", None) or str(error)
        self.dropped += 1
        self._close_file()

    def close(self) -> None:
        self._close_file()
        self._release_name()
        super().close()

    def _open(self) -> io.TextIOWrapper:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._release_name()
        for number in itertools.count(1):
            name = "hardpoint" if number == 1 else f"hardpoint-{number}"
            with contextlib.suppress(BlockingIOError):
                self._claim = _claim_name(self._folder, name)
                break
        self.baseFilename = str(self._folder / f"{name}.log")
        return super()._open()

    def _can_rename_all(self) -> bool:
        """Windows renames no file that a viewer has open. The log then grows for a while, and no line is lost."""
        self._close_file()
        name = Path(self.baseFilename).name
        try:
            for file in (*self._folder.glob(name), *self._folder.glob(f"{name}.[0-9]")):
                file.rename(file)
        except PermissionError:
            return False
        return True

    def _close_file(self) -> None:
        stream, self.stream = self.stream, None  # type: ignore[assignment, unused-ignore]
        if stream:
            with contextlib.suppress(OSError):
                stream.close()

    def _release_name(self) -> None:
        if self._claim:
            self._claim.close()
