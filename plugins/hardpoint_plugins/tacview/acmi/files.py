"""A recording on disk, plain or zipped, whole or cut short, as blocks in the order of time."""

import contextlib
import lzma
import math
import re
import sqlite3
import struct
import zipfile
import zlib
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import IO

from hardpoint_plugins.tacview.acmi.blocks import Block, Blocks, Complaint
from hardpoint_plugins.tacview.acmi.reader import frame_time

CHUNK_BYTES = 2**16
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*FileType=text/acmi/tacview\s+FileVersion=(\d+)")
_FRAME = re.compile(r"^(?<!\\\n)#.*", re.MULTILINE)
_OTHER_ARCHIVES = {b"7z\xbc\xaf": "7z", b"Rar!": "RAR", b"\x1f\x8b\x08": "gzip"}
_SIGNATURE = "0,AuthenticationKey="
_LOCAL_HEADER = struct.Struct("<6xHH16xHH")
_SAFE_TO_CUT = re.compile(r"#.*|.*,(?!T=)\w+=[^,]*")


class NotARecording(Exception):
    pass


class AcmiFile:
    """It is read through once on opening, to learn whether its frames are in order."""

    def __init__(self, path: Path) -> None:
        self.cut: str | None = None
        """Why it is thought to be incomplete. A cut between two lines shows only in a zip, or a file from DCS."""
        self.start: float | None = None
        self.end = -math.inf
        self._path = path
        self._in_order = True
        for _, text in self._blocks(lambda number, problem: None):
            for time in map(frame_time, _FRAME.findall(text)):
                if time is not None:
                    self._in_order &= time >= self.end
                    self.start, self.end = min(time, time if self.start is None else self.start), max(time, self.end)

    def blocks(self, complain: Complaint) -> Generator[Block, None, None]:
        return self._blocks(complain) if self._in_order else _sorted_on_disk(self._blocks(complain))

    def _blocks(self, complain: Complaint) -> Generator[Block, None, None]:
        blocks, damage, begun, from_dcs, text = Blocks(complain), None, False, False, ""
        try:
            with self._path.open("rb") as file:
                for chunk in _unpacked(file):
                    if not begun:
                        _check_header(chunk)
                        from_dcs = b"DataRecorder=DCS2ACMI" in chunk
                    begun = True
                    for number, text in blocks.cut(chunk):
                        yield number, text
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            damage = str(error) or "the archive ends early"
        if not begun:
            raise NotARecording(f"cannot be read ({damage or 'it is empty'}). Copy it again.")
        last = blocks.rest
        signed = _SIGNATURE in text[-1000:] + last
        if damage or (not signed and (last.strip() or from_dcs)):
            reason = damage or ("that line has no end" if last else "DCS ends a file with an AuthenticationKey")
            self.cut = f"line {blocks.number:,} ({reason})"
        # Half a number would be a wrong place, time or id.
        if not damage and _SAFE_TO_CUT.fullmatch(last) and not (last[0] == "#" and (frame_time(last) or 0) < self.end):
            yield blocks.number, last


def _check_header(chunk: bytes) -> None:
    for signature, name in _OTHER_ARCHIVES.items():
        if chunk.startswith(signature):
            raise NotARecording(f"is a {name} archive, which is not supported. Unpack it, or save it as a .zip.acmi.")
    header = _HEADER.match(chunk)
    if header is None or header[1] != b"2":
        raise NotARecording(
            "does not begin with FileType=text/acmi/tacview and FileVersion=2.x. Save it from Tacview as a .zip.acmi."
        )


def _unpacked(file: IO[bytes]) -> Iterator[bytes]:
    zipped = file.read(4) == b"PK\x03\x04"
    file.seek(0)
    if not zipped:
        yield from iter(lambda: file.read(CHUNK_BYTES), b"")
    elif not zipfile.is_zipfile(file):
        yield from _salvaged(file)
    else:
        try:
            with zipfile.ZipFile(file) as archive, archive.open(_member(archive)) as member:
                yield from iter(lambda: member.read(CHUNK_BYTES), b"")
        except (RuntimeError, ValueError) as error:  # a password, or a rare compression
            raise NotARecording(f"is a zip that cannot be opened ({error}). Unpack it first.") from None


def _member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    return max(archive.infolist(), key=lambda member: (member.filename.lower().endswith(".acmi"), member.file_size))


def _salvaged(file: IO[bytes]) -> Iterator[bytes]:
    """A zip's directory is at its end, so `zipfile` cannot open one that was cut short."""
    file.seek(0)
    header = file.read(_LOCAL_HEADER.size).ljust(_LOCAL_HEADER.size, b"\0")
    _, method, name_length, extra_length = _LOCAL_HEADER.unpack(header)
    file.read(name_length + extra_length)
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    while not inflater.eof and (data := inflater.unconsumed_tail or file.read(CHUNK_BYTES)):
        if chunk := data if method == zipfile.ZIP_STORED else inflater.decompress(data, CHUNK_BYTES):
            yield chunk
    if not inflater.eof:
        raise EOFError


def _sorted_on_disk(blocks: Iterable[Block]) -> Generator[Block, None, None]:
    with contextlib.closing(sqlite3.connect("", check_same_thread=False)) as scratch:
        scratch.execute("CREATE TABLE frames (time, number, text)")
        scratch.executemany("INSERT INTO frames VALUES (?, ?, ?)", _frames(blocks))
        yield from scratch.execute("SELECT number, text FROM frames ORDER BY time, number")


def _frames(blocks: Iterable[Block]) -> Iterator[tuple[float, int, str]]:
    time = -math.inf
    for number, text in blocks:
        begins = 0
        for frame in _FRAME.finditer(text):
            if (next_time := frame_time(frame[0])) is not None:
                yield time, number, text[begins : frame.start()]
                time, number, begins = next_time, number + text.count("\n", begins, frame.start()), frame.start()
        yield time, number, text[begins:]
