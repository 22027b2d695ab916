"""What a declaration's file holds, and its types."""

import keyword
import re
from collections.abc import Callable
from typing import Any

import msgspec

from hardpoint import BadValue, Event, Record
from hardpoint_plugins.world import Point, Position

_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": float, "boolean": bool, "point": None, "any": Any}
_TYPE = re.compile(r"(\w*)(\[\])?(\?)?")
_KEPT_WORDS = {*keyword.kwlist, "do", "elseif", "end", "false", "function", "goto", "local", "nil", "repeat", "then"}
_KEPT_WORDS |= {"true", "until", "self", "describe", "lasting"}


def parts_of(type: str) -> tuple[str, bool, bool]:
    """Its base, whether it is a list, and whether it is optional."""
    found = _TYPE.fullmatch(type)
    return (found[1], bool(found[2]), bool(found[3])) if found else ("", False, False)


def python_type(type: str, from_mod: bool = False) -> Any:
    """A mod may leave a point's `y` out."""
    base, is_list, is_optional = parts_of(type)
    kind: Any = _TYPES[base] or (Point if from_mod else Position)
    kind = tuple[kind, ...] if is_list else kind
    return kind | None if is_optional and kind is not Any else kind


def with_points(value: Any, type: str, change: Callable[[Any], object]) -> Any:
    """The value, with each point that it holds changed."""
    base, is_list, _ = parts_of(type)
    if base != "point" or value is None:
        return value
    return list(map(change, value)) if is_list and isinstance(value, list | tuple) else change(value)


def _check_name(name: str, *path: str | int) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name):
        raise BadValue(f"must be lower-case letters, digits and _, beginning with a letter, not '{name}'", *path)
    if name in _KEPT_WORDS:
        raise BadValue(f"cannot be '{name}', which Lua, Python or Hardpoint keeps for itself; choose another", *path)


def _check_type(type: str, *path: str) -> None:
    if parts_of(type)[0] not in _TYPES:
        advice = f"Choose from: {', '.join(_TYPES)}."
        raise BadValue(f"is '{type}', which is no type. {advice} A final [] makes a list, and then ? optional.", *path)


class Parameter(Record, frozen=True):
    name: str
    type: str

    def __post_init__(self) -> None:
        _check_name(self.name, "name")
        _check_type(self.type, "type")


class DeclaredCall(Record, frozen=True):
    help: str = ""
    takes: tuple[Parameter, ...] = ()
    gives: str | None = None
    reads_only: bool = False

    def __post_init__(self) -> None:
        if self.gives is not None:
            _check_type(self.gives, "gives")
        for index, each in enumerate(self.takes):
            if each.name in ("f", *(earlier.name for earlier in self.takes[:index])):
                raise BadValue(f"has a second '{each.name}', counting the callback f; rename it", "takes")
            if index and self.takes[index - 1].type.endswith("?") and not each.type.endswith("?"):
                raise BadValue(f"has '{each.name}' after an optional one; put the optional ones last", "takes")

    def shorter_counts(self) -> range:
        """How many arguments may come before `f`, when some are left out."""
        return range(sum(not each.type.endswith("?") for each in self.takes), len(self.takes))


class DeclaredEvent(Record, frozen=True):
    help: str = ""
    fields: dict[str, str] = {}  # noqa: RUF012 (msgspec copies an empty default)

    def __post_init__(self) -> None:
        for name, type in self.fields.items():
            _check_name(name, "fields", name)
            _check_type(type, "fields", name)

    def record(self, name: str) -> type[Event]:
        fields: list[Any] = [
            (field, python_type(kind), *[None] * kind.endswith("?")) for field, kind in self.fields.items()
        ]
        made: Any = msgspec.defstruct(
            name, fields, bases=(Event,), module=name.partition(".")[0], namespace={"__doc__": self.help},
            frozen=True, kw_only=True,
        )  # fmt: skip
        return made  # type: ignore[no-any-return]


class ApiDeclaration(Record, frozen=True):
    service: str = ""
    help: str = ""
    calls: dict[str, DeclaredCall] = {}  # noqa: RUF012
    events: dict[str, DeclaredEvent] = {}  # noqa: RUF012

    def __post_init__(self) -> None:
        if not self.service:
            raise BadValue('is missing; begin the file with a line such as service = "economy"', "service")
        _check_name(self.service, "service")
        for table, names in (("calls", self.calls), ("events", self.events)):
            for name in names:
                _check_name(name, table, name)
