"""Writing on a thread, so that no frame waits on a disk or a pipe."""

import threading
from collections.abc import Callable

MOST_BYTES = 8_000_000
PATIENCE_SECONDS = 3.0
_BATCH_BYTES = 32_000


class Spool:
    """Passes bytes to `write`, in order. In `real_time` that is on a thread, and up to 8 MB may wait for it."""

    def __init__(self, write: Callable[[bytes], object], real_time: bool) -> None:
        self.dropped = 0
        """How many lines have been lost."""
        self.problem = ""
        """Why the last of them was lost."""
        self._write = write
        self._waiting: list[bytes] = []
        self._unwritten_bytes = self._unwritten_lines = 0
        self._closed = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._drain, name="hardpoint-spool", daemon=True) if real_time else None
        if self._thread:
            self._thread.start()

    def put(self, data: bytes) -> None:
        """Write `data`, or count it as dropped."""
        if not self._thread:
            self._try(data)
            return
        with self._changed:
            if self._unwritten_bytes >= MOST_BYTES or self._closed:
                self._drop(data.count(b"\n"), "it does not keep up")
            else:
                self._waiting.append(data)
                self._unwritten_bytes += len(data)
                self._unwritten_lines += data.count(b"\n")
                self._changed.notify_all()

    def close(self) -> bool:
        """Wait for as long as the writing advances. False means that `write` is stuck: leave its file alone."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            while self._unwritten_bytes:
                if not self._changed.wait(PATIENCE_SECONDS):
                    self._drop(self._unwritten_lines, "it does not keep up")
                    return False
        return True

    def _drain(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if not self._waiting:
                    return
                data, self._waiting = b"".join(self._waiting), []
            start = 0
            while start < len(data):  # in batches of whole lines, so that `close` can tell slow from stuck
                end = data.find(b"\n", start + _BATCH_BYTES) + 1 or len(data)
                self._try(data[start:end])
                with self._changed:
                    self._unwritten_bytes -= end - start
                    self._unwritten_lines -= data.count(b"\n", start, end)
                    self._changed.notify_all()
                start = end

    def _try(self, data: bytes) -> None:
        try:
            self._write(data)
        except OSError as error:
            self._drop(data.count(b"\n"), error.strerror or str(error))

    def _drop(self, lines: int, problem: str) -> None:
        with self._changed:
            self.problem = problem
            self.dropped += lines
