"""The errors that users meet, and the wording they share."""

import difflib
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

Key = str | int
SECRET_KEY = re.compile(
    r"(?i:password|passwd|secret|token|webhook|apikey|authorization|credential)"
    r"|(?:(?<![A-Za-z])(?i:key|pass)|Key|Pass)s?(?![a-z])"
)
"""An error never quotes the value of such a key."""


class Place(NamedTuple):
    """A file, and the line in it where that is known."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class HardpointError(Exception):
    """A mistake that the user can mend. The message says how, so no traceback is needed."""


class MissionError(HardpointError):
    """A file or an argument that cannot be used."""

    def __init__(self, problem: str, place: Place | None = None, keys: Sequence[Key] = ()) -> None:
        super().__init__(f"{place}: {problem}" if place else problem)
        self.problem = problem
        self.place = place
        self.keys = tuple(keys)
        """The path of the setting at fault, if one is."""


class ScriptError(MissionError):
    """An error in a mod's own code, in either language."""

    def __init__(self, problem: str, place: Place | None = None, traceback: str = "") -> None:
        super().__init__(problem, place)
        self.traceback = traceback
        self.handling: str | None = None


class BadValue(HardpointError):
    """A value that cannot be used. It learns its key path as it passes up through its containers."""

    def __init__(self, problem: str, *path: Key) -> None:
        super().__init__(problem)
        self.problem = problem
        self.path = path

    def inside(self, *keys: Key) -> Self:
        self.path = (*keys, *self.path)
        return self

    def __str__(self) -> str:
        secret = any(SECRET_KEY.search(str(key)) for key in self.path)
        problem = self.problem.partition(", not ")[0] if secret else self.problem  # messages reach the event log
        return f"{key_path(self.path) or 'the value'} {problem}"


class LimitExceeded(BaseException):
    """Unwinds a mod that passed a limit. Not an `Exception`, so that a mod's own handlers let it by."""

    def __init__(self, problem: str = "was stopped", limit: str = "") -> None:
        super().__init__(problem)
        self.limit = limit
        self.problem = problem
        self.place: Place | None = None
        self.handling: str | None = None


class Item(int):
    """A list index in a key path. Messages count items from 1, as Lua and people do."""


def key_path(path: Sequence[Key]) -> str:
    """Spell a path of keys: `items[#2].size.x`."""
    if len(path) > 12:
        return f"{key_path(path[:8])}..."
    text = ""
    for key in path:
        if isinstance(key, Item):
            text += f"[#{key + 1}]"
        elif isinstance(key, str) and (not text or re.fullmatch(r"\w+", key)):
            text += f".{key}" if text else key
        else:
            text += f"[{shorten(repr(key))}]"
    return text


def shorten(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."


def first_few(names: Sequence[str], most: int) -> str:
    """Such as "Ann, Bob and 3 more"."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def nearest_name(name: str, valid: Iterable[str]) -> str | None:
    folded = {choice.lower(): choice for choice in valid}
    matches = difflib.get_close_matches(name[:200].lower(), folded, n=1)
    return folded[matches[0]] if matches else None


def suggest(name: str, valid: Iterable[str]) -> str:
    """The remedy for an unknown name: the nearest valid one, and the choices when they are few."""
    choices = sorted(valid)
    if not choices:
        return "There are none."
    listed = first_few(choices, 12)
    nearest = nearest_name(name, choices)
    if nearest is None:
        return f"Choose from: {listed}."
    return f"Did you mean '{nearest}'?" + (f" Choose from: {listed}." if 1 < len(choices) <= 12 else "")
