"""Reads a journal, a record at a time."""

import contextlib
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import zstandard

from hardpoint.core.errors import MissionError, Place
from hardpoint.core.lifeline import Crash
from hardpoint.journal import layout
from hardpoint.mission.text import shown

_PIECE = 256
"""How much is unpacked at a time. Zstandard can make 128 KiB of four bytes, so this gives at most 8 MiB."""


def is_journal(path: Path) -> bool:
    """By its suffix, or else by its first bytes."""
    with contextlib.suppress(OSError):
        if path.suffix.lower() == ".journal":
            return not path.is_dir()
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(layout.MAGIC)) == layout.MAGIC
    return False


class Reader:
    """Each iteration gives the records after the header, from the first. Any fault is a `MissionError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cut = False
        """After the last record: whether the file ended before its run did."""
        self.crash: Crash | None = None
        """What ended the run, if its supervisor saw that."""
        with contextlib.closing(self._records()) as records:
            header = next(records, None)
        if self.cut:
            raise self.too_short("is cut short before its first record")
        if not isinstance(header, dict):
            raise self._damaged("it has no header")
        self.header: dict[str, Any] = header

    def __iter__(self) -> Iterator[Any]:
        with contextlib.closing(self._records()) as records:
            next(records, None)
            yield from records

    def too_short(self, problem: str) -> MissionError:
        crash = self.crash
        cause = f" {Place(crash.file, crash.line)}: {crash.mod} {crash.what}." if crash and crash.file else ""
        return self._error(f"{problem}, so there is nothing to replay.{cause}")

    def _records(self) -> Generator[Any, None, None]:
        self.cut = False
        try:
            with self.path.open("rb") as file:
                self._end, note = layout.split_off_crash(file)
                with contextlib.suppress(msgspec.DecodeError):
                    self.crash = msgspec.json.decode(note, type=Crash)
                file.seek(0)
                self._check_format(file)
                yield from self._split(self._unpacked(file))
        except OSError as error:
            raise self._error(f"cannot be read: {error.strerror or error}.") from None

    def _read(self, file: BinaryIO, size: int) -> bytes:
        return file.read(max(0, min(size, self._end - file.tell())))

    def _check_format(self, file: BinaryIO) -> None:
        if not layout.MAGIC.startswith(self._read(file, len(layout.MAGIC))):
            raise self._error("is not a journal. Give a file that hardpoint run recorded.")
        if len(version := self._read(file, layout.NUMBER.size)) < layout.NUMBER.size:
            return
        if (format := int.from_bytes(version)) > layout.FORMAT:
            raise self._error(
                f"is from a newer Hardpoint (journal format {format}; this one reads {layout.FORMAT}). "
                "Upgrade Hardpoint to replay it."
            )
        if not format:
            raise self._damaged("it has no format number")

    def _blocks(self, file: BinaryIO) -> Iterator[bytes]:
        while len(head := self._read(file, layout.BLOCK_HEAD.size)) == layout.BLOCK_HEAD.size:
            length, length_check, check = layout.BLOCK_HEAD.unpack(head)
            fault = f"the block at byte {file.tell() - len(head):,} fails its check"
            if length_check != layout.length_check(length) or length > layout.MAX_BLOCK_BYTES:
                if not any(head) and _only_zeros_follow(file):  # as a power cut leaves a file
                    break
                raise self._damaged(fault)
            if len(data := self._read(file, length)) < length:
                break
            if zlib.crc32(data) != check:
                raise self._damaged(fault)
            if not data:
                if self._read(file, 1):
                    raise self._damaged("it goes on after its end")
                return
            yield data
        self.cut = True

    def _unpacked(self, file: BinaryIO) -> Iterator[bytes]:
        stream = zstandard.ZstdDecompressor(max_window_size=2**layout.WINDOW_LOG).decompressobj()
        allowed = layout.FREE_BYTES
        for block in self._blocks(file):
            allowed += layout.MAX_RATIO * len(block)
            for at in range(0, len(block), _PIECE):
                try:
                    data = stream.decompress(block[at : at + _PIECE])
                except zstandard.ZstdError:
                    raise self._damaged("a block cannot be unpacked") from None
                if (allowed := allowed - len(data)) < 0:
                    raise self._damaged(f"it unpacks to over {layout.MAX_RATIO:,} times its size")
                if data:
                    yield data

    def _split(self, pieces: Iterator[bytes]) -> Iterator[Any]:
        held, start = bytearray(), layout.NUMBER.size
        for piece in pieces:
            held += piece
            while len(held) >= start:
                if (length := layout.NUMBER.unpack_from(held)[0]) > layout.MAX_RECORD_BYTES:
                    raise self._too_large()
                if len(held) < start + length:
                    break
                record = held[start : start + length]
                del held[: start + length]
                yield self._decoded(record)
        if held and not self.cut:
            raise self._damaged("its last record is not whole")

    def _decoded(self, record: bytearray) -> Any:
        if layout.is_too_large(record):
            raise self._too_large()
        try:
            return msgspec.msgpack.decode(record)
        except (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError, MemoryError):
            raise self._damaged("a record is not valid MessagePack") from None

    def _too_large(self) -> MissionError:
        return self._damaged(f"a record is over the limit of {layout.RECORD_LIMITS}")

    def _damaged(self, how: str) -> MissionError:
        return self._error(f"is damaged: {how}. Copy it again from the machine that recorded it.")

    def _error(self, problem: str) -> MissionError:
        return MissionError(problem, Place(shown(self.path)))


def _only_zeros_follow(file: BinaryIO) -> bool:
    return not any(piece.strip(b"\0") for piece in iter(lambda: file.read(2**16), b""))
