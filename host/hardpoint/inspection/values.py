"""A value of either language, as it is shown. Its entries are read only on demand, so it may be huge or circular."""

import dataclasses
import json
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import partial
from itertools import islice
from pathlib import PurePath
from types import BuiltinFunctionType, FunctionType, MappingProxyType, MethodType, SimpleNamespace
from typing import Any, NamedTuple

import msgspec

from hardpoint.core.errors import shorten
from hardpoint.core.values.plain import valid_text
from hardpoint.state.classes import PREFIX

MOST_IN_SUMMARY, LONGEST_INNER_TEXT, LONGEST_SUMMARY, LONGEST_TEXT = 10, 60, 300, 10_000
_SEQUENCES: tuple[type, ...] = (
    list,
    tuple,
    set,
    frozenset,
    deque,
    type({}.keys()),
    type({}.values()),
    type({}.items()),
)
_SIMPLE = (type(None), bool, int, float, complex, range, "datetime", "decimal", "fractions", "uuid", "numpy")
"""Types, and modules of types, whose `__repr__` calls no other object's."""
_KNOWN = {dict, MappingProxyType, *_SEQUENCES, *_SIMPLE}


class Child(NamedTuple):
    name: str
    value: "ShownValue"
    label: str = ""
    """What stands before the value in a summary."""


class ShownValue(NamedTuple):
    text: str
    """All of a simple value, or what opens a container."""
    closing: str = ""
    size: int = 0
    page: Callable[[int, int], list[Child]] = lambda start, count: []
    words: str | None = None
    """Text as it is, with no quotes."""


def summary(value: ShownValue, depth: int = 2) -> str:
    """On one line."""
    if not value.closing:
        short = shorten(value.text, LONGEST_SUMMARY if depth == 2 else LONGEST_INNER_TEXT)
        return short + value.text[-1] if short != value.text and value.words else short
    entries = value.page(0, MOST_IN_SUMMARY) if depth else []
    parts = [each.label + summary(each.value, depth - 1) for each in entries]
    if value.size > len(parts):
        parts.append(f"... {value.size - len(parts):,} more" if parts else "...")
    return value.text + shorten(", ".join(parts), LONGEST_SUMMARY) + value.closing


def of_text(text: str, as_python: bool = False) -> ShownValue:
    words = valid_text(shorten(text, LONGEST_TEXT))
    # With a quote in it, Python's own spelling would differ from JSON's, by which secrets are found.
    is_simple = as_python and "'" not in words and '"' not in words
    return ShownValue(repr(words) if is_simple else json.dumps(words, ensure_ascii=False), words=words)


def of_variables(variables: Mapping[str, ShownValue], opening: str = "{", closing: str = "}") -> ShownValue:
    entries = [Child(name, value, f"{name}=") for name, value in variables.items()]
    return ShownValue(opening, closing, len(entries), lambda start, count: entries[start : start + count])


def of_python(value: Any) -> ShownValue:
    """It calls no method of a mod's, not even `__repr__`, since that could change the run or never end."""
    try:
        return _of_python(value, type(value))
    except Exception:  # such as a number with too many digits
        return ShownValue(f"<{type(value).__name__}>")


def _of_python(value: Any, kind: type[Any]) -> ShownValue:
    name = kind.__name__
    if issubclass(kind, Enum):
        return ShownValue(f"{name}.{value._name_}")
    if issubclass(kind, str):
        return of_text(str.__str__(value), as_python=True)
    if kind in (bytes, bytearray):
        return ShownValue("b" + of_text(value[:LONGEST_TEXT].decode(errors="backslashreplace"), as_python=True).text)
    if issubclass(kind, PurePath) and not _is_mods(kind):
        return ShownValue(f"Path({of_text(str(value), as_python=True).text})")
    if issubclass(kind, type | FunctionType | MethodType | BuiltinFunctionType):
        return ShownValue(f"<{'class' if issubclass(kind, type) else 'function'} {value.__name__}>")
    if issubclass(kind, BaseException):
        return of_python(value.args)._replace(text=f"{name}(")
    if issubclass(kind, msgspec.Struct):
        return _fields(name, msgspec.structs.asdict(value))
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return _fields(name, dict(zip(kind._fields, tuple.__iter__(value), strict=False)))
    base: Any = next((each for each in kind.__mro__ if each in _KNOWN or each.__module__ in _KNOWN), None)
    if base in (dict, MappingProxyType):
        return _container("{", "}", base.__len__(value), partial(base.items, value), _key_names)
    if base in _SEQUENCES:
        opening, closing = ("[", "]") if kind is list else ("(" if kind is tuple else f"{name}(", ")")
        return _container(opening, closing, base.__len__(value), lambda: enumerate(base.__iter__(value)), _index_names)
    if base:
        return ShownValue(valid_text(shorten(base.__repr__(value), LONGEST_TEXT)))
    if _is_mods(kind) or dataclasses.is_dataclass(kind) or kind is SimpleNamespace:
        state = object.__getstate__(value)
        parts = state if isinstance(state, tuple) else (state,)
        return _fields(name, {field: each for part in parts for field, each in (part or {}).items()})
    return of_python(dict(value)) if issubclass(kind, Mapping) else ShownValue(f"<{name}>")


def _is_mods(kind: type) -> bool:
    return kind.__module__.startswith(PREFIX)


def _key_names(key: object) -> tuple[str, str]:
    return (name := summary(of_python(key), 1)), f"{name}: "


def _index_names(index: int) -> tuple[str, str]:
    return str(index), ""


def _fields(kind: str, fields: dict[str, Any]) -> ShownValue:
    return _container(f"{kind}(", ")", len(fields), fields.items, lambda name: (name, f"{name}="))


def _container(
    opening: str,
    closing: str,
    size: int,
    items: Callable[[], Iterable[tuple[Any, Any]]],
    names: Callable[[Any], tuple[str, str]],
) -> ShownValue:
    def page(start: int, count: int) -> list[Child]:
        named = [(names(key), item) for key, item in list(islice(items(), start, start + count))]
        return [Child(name, of_python(item), label) for (name, label), item in named]

    return ShownValue(opening, closing, size, page)
