"""A TOML file that can say which line a key is on."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import tomli

from hardpoint.core.errors import BadValue, Key, MissionError, Place
from hardpoint.core.values.shapes import shape_of
from hardpoint.mission.text import read_text, shown, typing_hint

T = TypeVar("T")
MAX_DEPTH = 50
MOST_MENDED_LINES = 50
_USUAL_FORM = ' Write key = value, with text in "quotes", and true and false in lower case.'
_REPEATS = {
    "Cannot overwrite": " This key is there twice. Remove one, or put the next entry's [[heading]] between them.",
    "Cannot declare": " Join the two tables, or if they are entries of a list, give each [[double brackets]].",
}
_PART = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_DOTTED = rf"{_PART}(?:\s*\.\s*{_PART})*"
HEADER = re.compile(rf"\s*(\[\[?)\s*({_DOTTED})\s*\]\]?\s*(?:#.*)?$")
ASSIGNMENT = re.compile(rf"\s*({_DOTTED})\s*=")


class TomlFile:
    def __init__(self, path: Path, content: bytes) -> None:
        self.name = shown(path)
        self.text = read_text(content)
        self.is_blank = not self.text.strip()
        try:
            self.data: dict[str, Any] = _parse(self.text)
        except tomli.TOMLDecodeError as error:
            repeat = next((hint for start, hint in _REPEATS.items() if error.msg.startswith(start)), None)
            hint = repeat or typing_hint(self.text, error.lineno) or _USUAL_FORM
            raise MissionError(f"{error.msg} at column {error.colno}.{hint}", Place(self.name, error.lineno)) from None
        except (RecursionError, ValueError):
            raise MissionError(
                f"is nested more than {MAX_DEPTH} deep, or holds too long a number; simplify it.", Place(self.name)
            ) from None

    def as_record(self, kind: type[T]) -> T:
        with self.locating():
            return cast(T, shape_of(kind).convert(self.data, None))

    @contextlib.contextmanager
    def locating(self) -> Iterator[None]:
        """A complaint about a value in `data` becomes one at its line."""
        try:
            yield
        except BadValue as error:
            raise MissionError(str(error), self.place(error.path)) from None

    def place(self, path: Sequence[Key]) -> Place:
        """The line of the key or table nearest to `path`. tomli keeps no positions, so this reads again."""
        best_line, best_length = None, 0
        table: list[Key] = []
        counts: dict[tuple[Key, ...], int] = {}
        for number, line in enumerate(self.text.split("\n"), 1):
            if header := HEADER.match(line):
                table = keys = _table_path(header[2], header[1] == "[[", counts)
            elif assignment := ASSIGNMENT.match(line):
                keys = [*table, *_split(assignment[1])]
            else:
                continue
            length = min(len(keys), len(path))
            if length > best_length and keys[:length] == list(path[:length]):
                best_line, best_length = number, length
        return Place(self.name, best_line)


def read_toml(path: Path, kind: type[T]) -> T:
    """A TOML file as a record. A mistake in it is a `MissionError` at its line."""
    return TomlFile(path, path.read_bytes()).as_record(kind)


def table_or_none(text: str) -> dict[str, Any] | None:
    """For text that may or may not be TOML, such as a value that was typed."""
    try:
        return tomli.loads(text)
    except (ValueError, RecursionError):
        return None


def _parse(text: str) -> dict[str, Any]:
    data = _parse_with_windows_paths(text)
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise RecursionError
    return data


def _parse_with_windows_paths(text: str) -> dict[str, Any]:
    r"""A backslash that is no escape, as in "..\mods", can only be a backslash. So are the others on its line."""
    for _ in range(MOST_MENDED_LINES):
        try:
            return tomli.loads(text)
        except tomli.TOMLDecodeError as error:
            if not re.search(r"Unescaped '\\'|Invalid hex value", error.msg):
                raise
            lines = text.split("\n")
            lines[error.lineno - 1] = re.sub(r"\\\\?", r"\\\\", lines[error.lineno - 1])
            text = "\n".join(lines)
    return tomli.loads(text)


def _split(dotted: str) -> list[Key]:
    return [part.strip("\"'") for part in re.findall(_PART, dotted)]


def _table_path(dotted: str, is_array: bool, counts: dict[tuple[Key, ...], int]) -> list[Key]:
    """A header's path, with the current index after each array of tables on the way."""
    path: list[Key] = []
    parts = _split(dotted)
    for position, part in enumerate(parts, 1):
        path.append(part)
        if is_array and position == len(parts):
            counts[tuple(path)] = counts.get(tuple(path), 0) + 1
        if tuple(path) in counts:
            path.append(counts[tuple(path)] - 1)
    return path
