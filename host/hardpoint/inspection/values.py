"""A value of either language, as it is shown. Its entries are read only on demand, so it may be huge or circular."""

import dataclasses
import json
from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping
from enum import Enum
from functools import partial
from itertools import islice
from types import MappingProxyType, SimpleNamespace
from typing import Any, NamedTuple

import msgspec

from hardpoint.core.errors import shorten
from hardpoint.core.values.plain import valid_text
from hardpoint.state.classes import PREFIX

MOST_IN_SUMMARY, LONGEST_INNER_TEXT, LONGEST_SUMMARY, LONGEST_TEXT = 10, 60, 300, 10_000


class Entry(NamedTuple):
    name: str
    value: "Value"
    label: str = ""
    """What stands before the value in a summary."""


class Value(NamedTuple):
    text: str
    """All of a simple value, or what opens a container."""
    closing: str = ""
    size: int = 0
    page: Callable[[int, int], list[Entry]] = lambda start, count: []
    words: str | None = None
    """Text as it is, with no quotes."""


def summary(value: Value, depth: int = 2) -> str:
    """On one line."""
    if not value.closing:
        return shorten(value.text, LONGEST_SUMMARY if depth == 2 else LONGEST_INNER_TEXT)
    entries = value.page(0, MOST_IN_SUMMARY) if depth else []
    parts = [each.label + summary(each.value, depth - 1) for each in entries]
    if value.size > len(parts):
        parts.append(f"... {value.size - len(parts):,} more" if parts else "...")
    return value.text + shorten(", ".join(parts), LONGEST_SUMMARY) + value.closing


def of_text(text: str, as_python: bool = False) -> Value:
    words = valid_text(shorten(text, LONGEST_TEXT))
    # With a quote in it, Python's own spelling would differ from JSON's, by which secrets are found.
    is_simple = as_python and "'" not in words and '"' not in words
    return Value(repr(words) if is_simple else json.dumps(words, ensure_ascii=False), words=words)


def of_variables(variables: Mapping[str, Value], opening: str = "{", closing: str = "}") -> Value:
    entries = [Entry(name, value, f"{name}=") for name, value in variables.items()]
    return Value(opening, closing, len(entries), lambda start, count: entries[start : start + count])


def of_python(value: Any) -> Value:
    """It calls no `__repr__` or property of a mod's, which could change the run or never end."""
    kind = type(value)
    if kind is str:
        return of_text(value, as_python=True)
    if (fields := _fields(value)) is not None:
        return _container(f"{kind.__name__}(", ")", fields, fields.items, lambda name: (name, f"{name}="))
    if isinstance(value, dict | MappingProxyType):
        return _container("{", "}", value, value.items, lambda key: (name := summary(of_python(key), 1), f"{name}: "))
    if isinstance(value, list | tuple | set | frozenset | deque):
        opening, closing = ("[", "]") if kind is list else ("(" if kind is tuple else f"{kind.__name__}(", ")")
        return _container(opening, closing, value, partial(enumerate, value), lambda index: (str(index), ""))
    return Value(valid_text(shorten(_described(value), LONGEST_TEXT)))


def _container(
    opening: str,
    closing: str,
    whole: Collection[Any],
    items: Callable[[], Iterable[tuple[Any, Any]]],
    names: Callable[[Any], tuple[str, str]],
) -> Value:
    def page(start: int, count: int) -> list[Entry]:
        named = [(names(key), item) for key, item in islice(items(), start, start + count)]
        return [Entry(name, of_python(item), label) for (name, label), item in named]

    return Value(opening, closing, len(whole), page)


def _fields(value: Any) -> dict[str, Any] | None:
    kind = type(value)
    if isinstance(value, msgspec.Struct):
        return msgspec.structs.asdict(value)
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return dict(zip(kind._fields, value, strict=False))
    is_plain = kind.__module__.startswith(PREFIX) or dataclasses.is_dataclass(kind) or kind is SimpleNamespace
    if not is_plain or isinstance(value, Enum | dict | list | tuple | set | int | float | str | type | BaseException):
        return None
    state = object.__getstate__(value)
    parts = state if isinstance(state, tuple) else (state,)
    return {name: each for part in parts for name, each in (part or {}).items()}


def _described(value: Any) -> str:
    kind = type(value)
    if isinstance(value, type) or (callable(value) and hasattr(kind, "__get__")):
        return f"<{'class' if isinstance(value, type) else 'function'} {getattr(value, '__name__', '')}>"
    base = next(each for each in kind.__mro__ if "__repr__" in vars(each) and not each.__module__.startswith(PREFIX))
    try:
        return f"<{kind.__name__}>" if base is object else str(vars(base)["__repr__"](value))
    except Exception:
        return f"<{kind.__name__}>"
