"""Reads text files as people save them."""

import os
import re
from pathlib import Path

from hardpoint.core.errors import MissionError, Place, shorten

MAX_FILE_BYTES = 16 * 2**20
# What editors save. Each further code page would be one more way to misread a short file.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_DECLARED = re.compile(rb"\A(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
"""Python lets a file name its own code page, in a comment on its first two lines."""
LINE_END = re.compile("\r\r\n|\r\n?|\n")
_SLIPS = {
    "[\u201c\u201d\u2018\u2019\u201e]": 'curly quotes; use straight quotes (") instead',
    "[\u00a0\u200b\u202f\ufeff]": "an invisible or non-breaking space; type the spaces again",
    "[\u2013\u2014\u2212]": "a long dash; use a plain minus sign (-) instead",
    r"=\s*-?\d+,\d+(?!\d*\s*=)": "a comma in a number; write 1.5 for a fraction, and 1500 with no separator",
    r"=\s*\d+:\d\d": 'a time with no quotes; write it as "1:30"',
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


def encoding_of(data: bytes) -> str:
    if _is_utf_8(data) and b"\0" not in data:  # UTF-16 with no mark can pass for UTF-8, but for its zeros
        return "utf-8"
    import chardet  # slow to load, and few files need it
    from chardet.registry import lookup_encoding

    allowed = [*_ENCODINGS, *filter(None, (lookup_encoding(name.decode()) for name in _DECLARED.findall(data[:400])))]
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=allowed, compat_names=False)
    # It names no encoding for what looks binary, such as a script that begins with "BM".
    return found["encoding"] or "utf-8"


def read_text(data: bytes) -> str:
    """The text, with no byte-order mark and with every line ending a single newline."""
    text = data.decode(encoding_of(data), "replace").lstrip("\ufeff").removesuffix("\x1a")
    return LINE_END.sub("\n", text) if "\r" in text else text


def complaint_about_encoding(file: str, data: bytes) -> str | None:
    """A file that is not Unicode, and does not name its code page, could be in any. Its reader must be told."""
    if data.isascii() or _is_unicode(data) or _is_as_declared(data):
        return None
    lines = read_text(data).split("\n")
    number, line = next(((n, each) for n, each in enumerate(lines, 1) if not each.isascii()), (1, lines[0]))
    return (
        f"{Place(file, number)}: this file is not saved as Unicode, so its letters may be wrong. Save it as UTF-8, "
        f"which most editors offer under Save As. This line was read as: {shorten(line.strip(), 200)}"
    )


def _is_as_declared(data: bytes) -> bool:
    """Editors keep a `coding: utf-8` comment, whatever they save the file as."""
    declared = _DECLARED.match(data[:400])
    return declared is not None and not re.match(rb"(?i)utf|(us-)?ascii", declared[1])


def _is_unicode(data: bytes) -> bool:
    return _is_utf_8(data) or encoding_of(data).startswith(("utf-16", "utf-32"))


def _is_utf_8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def typing_hint(text: str, line: int | None) -> str:
    """The likely cause of a syntax error on `line`, where a word processor or a locale is to blame."""
    lines = text.split("\n")
    source = lines[line - 1][:2000] if line and line <= len(lines) else ""
    return next((f" This line has {slip}." for pattern, slip in _SLIPS.items() if re.search(pattern, source)), "")
