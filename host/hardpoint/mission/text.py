"""Reads text files as people save them."""

import codecs
import os
from pathlib import Path

from hardpoint.core.errors import MissionError, Place

MAX_FILE_BYTES = 32 * 2**20
CURLY_QUOTES = "\u201c\u201d\u2018\u2019\u201e"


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


def decode(data: bytes) -> str:
    """The text, with no byte-order mark and with every line ending a single newline."""
    text = data.removeprefix(codecs.BOM_UTF8).decode("utf-8", "surrogateescape")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def typing_hint(text: str, line: int | None) -> str:
    """The likely cause of a syntax error on `line`, where a word processor is to blame."""
    lines = text.split("\n")
    source = lines[line - 1] if line and line <= len(lines) else ""
    if any(quote in source for quote in CURLY_QUOTES):
        return ' This line has curly quotes; use straight quotes (") instead.'
    return ""
