"""Plain data: the only thing that crosses between mods, always as a copy."""

import enum
import math
import numbers
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from hardpoint.core.errors import BadValue, Item, Key, shorten

MAX_DEPTH = 100
MAX_ITEMS = 100_000
MAX_STATE_ITEMS = 1_000_000
MAX_TEXT_BYTES = 16 * 2**20
MAX_INTEGER = 2**63 - 1
PLAIN = "use nil or None, booleans, finite numbers, text, lists and maps"

Wrap = Callable[[Callable[..., Any]], Callable[..., Any]] | None
"""Turns a function into a callback, in the places where functions may cross."""


class Unplain:
    """Stands in for something that could not leave Lua, so that the error can give its key path."""

    def __init__(self, what: str) -> None:
        self.what = what


class TooBig(BadValue):
    """The whole value is over a limit, so leaving out one key would not mend it."""


def describe(value: object) -> str:
    """Name a value in words that suit both languages."""
    match value:
        case None:
            return "nothing (nil or None)"
        case bool():
            return str(value).lower()
        case int() if abs(value) > MAX_INTEGER:
            return "a number too large for 64 bits"
        case int() | float():
            return f"the number {value}" if math.isfinite(value) else str(value).replace("nan", "NaN")
        case str():
            return f"the text {shorten(repr(value[:100]))}"
        case list() | tuple():
            return "a list"
        case Mapping():
            return "a map"
        case Unplain():
            return value.what
    return "a function" if callable(value) else f"a Python {type(value).__name__}"


def valid_text(text: str) -> str:
    """Escape what UTF-8 cannot hold, so that no file, socket or terminal raises on it later."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def copy_plain(value: object, wrap: Wrap = None) -> Any:
    """Copy plain data. Records become maps and tuples become lists; anything else is a `BadValue`."""
    if value is None or value is True or value is False:
        return value
    return _Copier(MAX_ITEMS, wrap).copy(value)


def copy_large(value: object) -> Any:
    """Copy plain data that stays within one mod. It may be as large as a state, and its text stays as it is."""
    return _Copier(MAX_STATE_ITEMS, None, exact_text=True).copy(value)


class _Copier:
    __slots__ = ("bytes_left", "exact_text", "items_left", "most_items", "open", "path", "wrap")

    def __init__(self, most_items: int, wrap: Wrap, exact_text: bool = False) -> None:
        self.most_items = self.items_left = most_items
        self.bytes_left = MAX_TEXT_BYTES
        self.wrap = wrap
        self.exact_text = exact_text
        self.open: set[int] = set()
        self.path: list[Key] = []

    def copy(self, value: Any) -> Any:
        kind = type(value)
        if kind is str:
            self.bytes_left -= len(value)
            if self.bytes_left < 0:
                raise TooBig(f"holds more than {MAX_TEXT_BYTES >> 20} MiB of text", *self.path[:1])
            return value if self.exact_text else valid_text(value)
        if kind is float:
            if math.isfinite(value):
                return value
        elif kind is int:
            if -MAX_INTEGER - 1 <= value <= MAX_INTEGER:
                return value
        elif kind is bool or value is None:
            return value
        elif kind is dict or isinstance(value, list | tuple | Mapping | msgspec.Struct):
            return self._container(value)
        elif (exact := exact_scalar(value)) is not value:
            return self.copy(exact)
        elif self.wrap and callable(value):
            return self.wrap(value)
        raise self._refusal(f"is {describe(value)}, which is not plain data; {PLAIN}")

    def _container(self, value: Any) -> Any:
        if id(value) in self.open:
            raise self._refusal("contains itself; break the loop, for instance by keeping a name instead")
        if len(self.open) >= MAX_DEPTH:
            raise self._refusal(f"is nested more than {MAX_DEPTH} deep; flatten it")
        items = msgspec.structs.asdict(value) if isinstance(value, msgspec.Struct) else value
        self.items_left -= len(items)
        if self.items_left < 0:
            raise TooBig(f"has more than {self.most_items:,} items; make it smaller", *self.path[:1])
        self.open.add(id(value))
        copy = self._list(items) if isinstance(items, list | tuple) else self._map(items)
        self.open.remove(id(value))
        return copy

    def _list(self, items: Any) -> list[Any]:
        copy, path = [], self.path
        for index, item in enumerate(items):
            path.append(Item(index))
            copy.append(self.copy(item))
            path.pop()
        return copy

    def _map(self, items: Any) -> dict[Key, Any]:
        copy, path = {}, self.path
        for given, item in items.items():
            key = given if type(given) is str else exact_scalar(given)
            if type(key) is not str and (type(key) is not int or abs(key) > MAX_INTEGER):
                raise self._refusal(f"has {describe(key)} as a key; keys must be text or whole numbers")
            path.append(key)
            copy[self.copy(key)] = self.copy(item)
            path.pop()
        return copy

    def _refusal(self, problem: str) -> BadValue:
        return BadValue(problem, *self.path)


def exact_scalar(value: object) -> object:
    """The built-in that a NumPy scalar or an enum member stands for; any other value as it is."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, enum.Enum):
        return exact_scalar(value.value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if type(value).__module__ == "numpy" and type(value).__name__.startswith("bool"):
        return bool(value)
    return value
