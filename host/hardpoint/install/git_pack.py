"""Looks through a git pack before dulwich does, since that unpacks each object whole, however large."""

import zlib
from typing import BinaryIO

_OFFSET_DELTA, _ID_DELTA = 6, 7
_CHUNK = 4096


def has_object_over(pack: BinaryIO, most: int) -> bool:
    """Raises `zlib.error` if the pack is cut short."""
    pack.seek(8)
    for _ in range(int.from_bytes(pack.read(4), "big")):
        header = _number_bytes(pack)
        kind = header[0] >> 4 & 7
        if (header[0] & 15) + (_number(header[1:]) << 4) > most:
            return True
        if kind == _OFFSET_DELTA:
            _number_bytes(pack)
        elif kind == _ID_DELTA:
            pack.read(20)
        stream, start, size = zlib.decompressobj(), b"", 0
        while not stream.eof:
            if not (chunk := pack.read(_CHUNK)):
                raise zlib.error("the pack ends early")
            data = stream.decompress(chunk)
            start, size = (start + data[:32])[:32], size + len(data)
            if size > most:
                return True
        pack.seek(-len(stream.unused_data), 1)
        if kind in (_OFFSET_DELTA, _ID_DELTA):  # it begins with its base's size, and then its result's
            ends = [index + 1 for index, byte in enumerate(start) if byte < 128]
            if len(ends) < 2 or _number(start[ends[0] : ends[1]]) > most:
                return True
    return False


def _number_bytes(pack: BinaryIO) -> bytes:
    found = pack.read(1) or b"\0"
    while found[-1] > 127 and len(found) < 16:
        found += pack.read(1) or b"\0"
    return found


def _number(seven_bit: bytes) -> int:
    return sum((byte & 127) << 7 * index for index, byte in enumerate(seven_bit))
