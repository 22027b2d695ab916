"""Reads text files as people save them."""

import codecs
import os
import re
from pathlib import Path

from hardpoint.core.errors import MissionError, Place

MAX_FILE_BYTES = 16 * 2**20
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Python keeps a byte that is not UTF-8 as one of these code points.
_WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}
_DECLARED_ENCODING = re.compile(rb"(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
_SLIPS = {
    "[\u201c\u201d\u2018\u2019\u201e]": 'curly quotes; use straight quotes (") instead',
    "[\u00a0\u200b\u202f\ufeff]": "an invisible or non-breaking space; type the spaces again",
    "[\u2013\u2014\u2212]": "a long dash; use a plain minus sign (-) instead",
    r"=\s*-?\d+,\d+(?!\d*\s*=)": "a comma in a number; write 1.5 for a fraction, and 1500 with no separator",
}


def shown(path: Path) -> str:
    """A path as the user would type it."""
    absolute = Path(os.path.abspath(path))  # noqa: PTH100 (resolve would follow the user's links)
    try:
        return str(absolute.relative_to(Path.cwd()))
    except (ValueError, OSError):
        return str(absolute)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = file.read() if size <= MAX_FILE_BYTES else None
    except OSError as error:
        raise MissionError(f"cannot be read: {error.strerror}.", Place(shown(path))) from None
    if data is None:
        raise MissionError(f"is larger than {MAX_FILE_BYTES >> 20} MiB; split it up.", Place(shown(path)))
    return data


def read_text(data: bytes) -> str:
    """The text, with no byte-order mark and with every line ending a single newline."""
    text = _characters(data).lstrip("\ufeff").removesuffix("\x1a")
    return re.sub("\r\r\n|\r\n?", "\n", text) if "\r" in text else text


def _characters(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if len(data) >= 4 and data[:4].count(0) == 2 and (data[0] == data[2] == 0 or data[1] == data[3] == 0):
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    if declared := _DECLARED_ENCODING.match(data[:400]):
        try:
            return data.decode(declared[1].decode()).encode().decode()
        except (LookupError, ValueError):
            pass
    return data.decode("utf-8", "surrogateescape").translate(_WINDOWS_1252)


def typing_hint(text: str, line: int | None) -> str:
    """The likely cause of a syntax error on `line`, where a word processor or a locale is to blame."""
    lines = text.split("\n")
    source = lines[line - 1][:2000] if line and line <= len(lines) else ""
    return next((f" This line has {slip}." for pattern, slip in _SLIPS.items() if re.search(pattern, source)), "")
