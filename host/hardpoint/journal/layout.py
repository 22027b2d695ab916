"""The bytes and limits that a journal's writer and reader agree on. See docs/formats.md."""

import json
import struct
import zlib
from typing import BinaryIO

from hardpoint.core.lifeline import Crash

MAGIC = b"\x89HPJ\r\n\x1a\n"
CRASHED = b"\x89HPC\r\n\x1a\n"
FORMAT = 2
NUMBER = struct.Struct(">I")
BLOCK_HEAD = struct.Struct(">III")
WINDOW_LOG = 23
MAX_BLOCK_BYTES = 2**21
MAX_RECORD_BYTES = 2**28
MAX_RECORD_VALUES = 2**22
FREE_BYTES, MAX_RATIO = 2 * MAX_RECORD_BYTES, 1000
"""A journal may unpack to `FREE_BYTES`, plus `MAX_RATIO` times its size."""
RECORD_LIMITS = f"{MAX_RECORD_BYTES >> 20} MiB or {MAX_RECORD_VALUES:,} values"

# By MessagePack's first byte: how many bytes follow it, or how many give their number.
_FIXED = {0xCA: 4, 0xCB: 8} | {0xCC + n: 1 << n % 4 for n in range(8)} | {0xD4 + n: 1 + (1 << n) for n in range(5)}
_FIXED |= {0xA0 + n: n for n in range(32)} | {0xDC: 2, 0xDD: 4, 0xDE: 2, 0xDF: 4}
_COUNTED = {first + n: 1 << n for first in (0xC4, 0xC7, 0xD9) for n in range(3)}
_EXTENSIONS = (0xC7, 0xC8, 0xC9)


def block(data: bytes) -> bytes:
    """The length has a checksum of its own, so that damage to it is not taken for a cut."""
    return BLOCK_HEAD.pack(len(data), length_check(len(data)), zlib.crc32(data)) + data


def crash_note(crash: Crash) -> bytes:
    """It is read from the file's end, since the last block before it may be cut short."""
    text = json.dumps(crash).encode()
    return text + NUMBER.pack(len(text)) + CRASHED


def split_off_crash(file: BinaryIO) -> tuple[int, bytes]:
    """Where the blocks end, and the JSON of any note after them."""
    size = file.seek(0, 2)
    end = file.seek(max(0, size - NUMBER.size - len(CRASHED)))
    length = int.from_bytes(file.read(NUMBER.size))
    if file.read() != CRASHED or length > min(end, MAX_BLOCK_BYTES):
        return size, b""
    return file.seek(end - length), file.read(length)


def length_check(length: int) -> int:
    return zlib.crc32(NUMBER.pack(length))


def is_too_large(record: bytes | bytearray) -> bool:
    """Counts values without making them: one byte of MessagePack can take sixty of memory."""
    if len(record) <= MAX_RECORD_VALUES:
        return False
    at = 0
    for _ in range(MAX_RECORD_VALUES):
        first = record[at]
        at += 1 + _FIXED.get(first, 0)
        if width := _COUNTED.get(first):
            at += width + int.from_bytes(record[at : at + width]) + (first in _EXTENSIONS)
        if at >= len(record):
            return len(record) > MAX_RECORD_BYTES
    return True
