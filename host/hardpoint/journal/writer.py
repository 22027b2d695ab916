"""Writes a journal, off the frame."""

import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import zstandard

from hardpoint.journal import layout
from hardpoint.mission.text import shown
from hardpoint.storage.output_file import OutputFile

MAX_WAITING = 100_000
WAKE_SECONDS = 0.2
FLUSH_SECONDS = 0.9
CLOSE_SECONDS = 10.0
_LEVEL = 6
_END = layout.block(b"")


class _Stop(Exception):
    """Why the recording cannot go on."""


class Writer:
    """Records to `path`. Raises `OSError` if it cannot begin, as when another run is writing that file.

    Past `most_bytes` it `is_full`, and the host begins another. Before the file grows, it calls
    `make_room(its new size)`. That and `warn` may be called on any thread.
    """

    def __init__(
        self,
        path: Path,
        header: dict[str, Any],
        most_bytes: int,
        make_room: Callable[[int], object],
        warn: Callable[[str], None],
    ) -> None:
        self.path = path
        self._most_bytes, self._make_room, self._warn = most_bytes, make_room, warn
        self._output = OutputFile(path)
        try:
            self.set_aside = self._output.begin()
            """The new name of an earlier file at `path`."""
        except OSError:
            self._output.close()
            raise
        options = zstandard.ZstdCompressionParameters.from_level(_LEVEL, window_log=layout.WINDOW_LOG)
        self._stream = zstandard.ZstdCompressor(compression_params=options).compressobj()
        self._packed = bytearray()
        self._size = self._unpacked = self._records = self._size_of_start = 0
        self._flushed_at = time.monotonic()
        self._waiting: deque[Callable[[], object]] = deque([lambda: header])
        self._closing = threading.Event()
        self._stopped = threading.Lock()  # taken for good, by whichever thread warns
        self._thread = threading.Thread(target=self._run, name="hardpoint-journal", daemon=True)
        self._thread.start()

    @property
    def recording(self) -> bool:
        return not self._closing.is_set()

    @property
    def is_full(self) -> bool:
        """Never with its start alone, which the next one would have to repeat."""
        start = self._size_of_start
        return bool(start) and self._size > max(self._most_bytes, 2 * start) and self.recording

    def add(self, build: Callable[[], object]) -> None:
        """Never waits. `build()` runs on the writer's thread, in order, and gives one record."""
        if self._closing.is_set():
            return
        if len(self._waiting) < MAX_WAITING:
            self._waiting.append(build)
        else:
            self.stop("the disk cannot keep up. Set journal.file to a faster one")

    def close(self) -> None:
        """Write what waits, for as long as the disk goes on taking it."""
        self._closing.set()
        while self._thread.is_alive():
            size = self._size
            self._thread.join(CLOSE_SECONDS)
            if self._thread.is_alive() and size == self._size:
                self.stop("the disk does not answer")
                return

    def stop(self, why: str) -> None:
        self._closing.set()
        if self._stopped.acquire(blocking=False):
            self._warn(f"recording to {shown(self.path)} has stopped, and the mission goes on: {why}.")

    def _run(self) -> None:
        try:
            self._write(layout.MAGIC + layout.NUMBER.pack(layout.FORMAT))
            while not self._closing.wait(WAKE_SECONDS):
                if self._unpacked or len(self._waiting) > 1 or self._flush_is_due():
                    self._drain()
            self._drain()
            self._flush()
            if not self._stopped.locked():
                self._write(_END)
        except _Stop as stop:
            self.stop(str(stop))
        except OSError as error:
            self.stop(f"{error.strerror or error}. Free some space, or set journal.file to another disk")
        except Exception as error:
            self.stop(f"something could not be recorded ({type(error).__name__}: {error})")
        finally:
            self._waiting.clear()
            self._output.close()

    def _drain(self) -> None:
        while self._waiting:
            try:
                self._pack(self._waiting.popleft()())
            except Exception:
                self._flush()  # the records before it are sound
                raise
            if self._flush_is_due():
                self._flush()
        if self._flush_is_due():
            self._flush()

    def _pack(self, record: object) -> None:
        data = msgspec.msgpack.encode(record)
        if layout.is_too_large(data):
            raise _Stop(f"one record is over the limit of {layout.RECORD_LIMITS}")
        self._unpacked += layout.NUMBER.size + len(data)
        self._packed += self._stream.compress(layout.NUMBER.pack(len(data)) + data)
        self._records += 1
        if self._records == 2:  # the header and the start, without which nothing plays
            self._flush()
            self._size_of_start = self._size

    def _flush_is_due(self) -> bool:
        return len(self._packed) >= layout.MAX_BLOCK_BYTES or time.monotonic() - self._flushed_at >= FLUSH_SECONDS

    def _flush(self) -> None:
        """The stream goes on, so that each second is compressed against those before it."""
        self._flushed_at = time.monotonic()
        packed = bytes(self._packed) + self._stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)
        self._packed.clear()
        for at in range(0, len(packed), layout.MAX_BLOCK_BYTES):
            self._write(layout.block(packed[at : at + layout.MAX_BLOCK_BYTES]))

    def _write(self, data: bytes) -> None:
        self._make_room(size := self._size + len(data))
        rest = memoryview(data)
        while rest:
            rest = rest[self._output.file.write(rest) :]
        self._size = size


JournalWriter = Writer
"""Its name in `hardpoint`."""
