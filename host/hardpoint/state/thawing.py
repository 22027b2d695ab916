"""Builds a Python state from its nodes. No `__init__` or `__setstate__` runs."""

import dataclasses
import enum
from types import MemberDescriptorType
from typing import Any

import msgspec

from hardpoint.core.errors import BadValue
from hardpoint.state.classes import Classes, Orphan
from hardpoint.state.kinds import CONTAINERS, VALUES, paired
from hardpoint.state.nodes import UNKEPT, Node, Paths, pairs_of

_NOT_YET: Any = object()


class _WaitsError(Exception):
    """A part has not been made, as happens within a cycle."""


class _MapAsKey(dict[Any, Any]):
    """Lua lets a table be a key."""

    __hash__ = object.__hash__  # type: ignore[assignment]


class _ListAsKey(list[Any]):
    __hash__ = object.__hash__  # type: ignore[assignment]


def thaw(nodes: list[Node], classes: Classes | None = None) -> Any:
    """Raises `BadValue`, with the key of what cannot be built."""
    return _Thawer(nodes, classes or Classes()).build()[0]


def thaw_each(nodes: list[Node]) -> list[Any]:
    """The value of every node."""
    return _Thawer(nodes, Classes()).build()


class _Thawer:
    def __init__(self, nodes: list[Node], classes: Classes) -> None:
        self._nodes = nodes
        self._classes = classes
        self._found: dict[str, Any] = {}
        self._made = [_NOT_YET] * len(nodes)
        self._keys = {key[0] for node in nodes if node[0] == "map" for key in node[2::2] if type(key) is list}
        self._at = 0

    def build(self) -> list[Any]:
        """First what can be made empty, then the rest, and last what must hash its items."""
        order = _parts_first(self._nodes)
        hashing = {at for at in order if (kind := CONTAINERS.get(self._nodes[at][0])) and kind.hashes}
        try:
            for self._at in order:
                self._make_empty(self._at)
            waiting = [at for at in order if at not in hashing]
            while waiting:
                before, waiting = waiting, [at for at in waiting if not self._completes(at)]
                if len(waiting) == len(before):
                    raise ValueError("it is needed to make itself")
            for self._at in filter(hashing.__contains__, order):
                self._complete(self._at)
        except Exception as error:
            problem = f"cannot be made again ({type(error).__name__}: {error}), and is left as it was saved"
            raise BadValue(problem, "state", *Paths(self._nodes).to(self._at)) from None
        return self._made

    def _make_empty(self, at: int) -> None:
        node = self._nodes[at]
        if at in self._keys and node[0] in ("map", "list", "sequence"):
            self._made[at] = _MapAsKey() if node[0] == "map" else _ListAsKey()
        elif node[0] in CONTAINERS:
            self._made[at] = CONTAINERS[node[0]].type()
        elif node[0] == "object":
            self._made[at] = self._empty_object(node)

    def _empty_object(self, node: Node) -> object:
        kind, fields = self._class(node[1]), dict(pairs_of(node))
        contents = self._nodes[fields[None][0]] if type(fields.get(None)) is list else None
        if not isinstance(kind, type) or not _fits(kind, fields, contents):
            orphan = Orphan()
            orphan._class_name = node[1]
            return orphan
        if issubclass(kind, msgspec.Struct):  # which only its constructor can make
            has_checks = hasattr(kind, "__post_init__")
            return _NOT_YET if has_checks else kind(**dict.fromkeys(kind.__struct_fields__))
        if issubclass(kind, enum.Enum | tuple | frozenset | str | int | float):
            return _NOT_YET
        if contents is None:
            return object.__new__(kind)
        # The node of its contents then fills the object itself.
        base: Any = CONTAINERS[contents[0]].type
        made = self._made[fields[None][0]] = base.__new__(kind)
        return made

    def _completes(self, at: int) -> bool:
        self._at = at
        try:
            self._complete(at)
        except _WaitsError:
            return False
        except AttributeError:  # from the hash of an object in a cycle, whose fields are still to come
            if self._nodes[at][0] != "frozenset":
                raise
            return False
        return True

    def _complete(self, at: int) -> None:
        name, made = self._nodes[at][0], self._made
        parts = [made[part[0]] if type(part) is list else part for part in self._nodes[at][1:]]
        if name == "object" and made[at] is not _NOT_YET:
            _set_fields(made[at], {key: each for key, each in paired(parts[1:]) if each is not _NOT_YET})
        if any(part is _NOT_YET for part in parts):
            raise _WaitsError
        if name in CONTAINERS:
            CONTAINERS[name].fill(made[at], parts[0], parts[1:])
        elif name == "object":
            if made[at] is _NOT_YET:
                made[at] = _whole_object(self._class(parts[0]), dict(paired(parts[1:])))
        elif name == "class":
            made[at] = self._class(parts[0]) or self._empty_object(self._nodes[at])
        elif name in ("lambda", "hp"):
            made[at] = self._classes.function_at(*parts) if name == "lambda" else self._classes.hp
        else:
            made[at] = None if name == UNKEPT else VALUES[name].build(*parts)

    def _class(self, name: str) -> Any:
        if name not in self._found:
            self._found[name] = self._classes.find(name)
        return self._found[name]


def _parts_first(nodes: list[Node]) -> list[int]:
    """Each node that the state leads to, after its parts, except where they lead back to it."""
    order, seen, path = [], {0}, [(0, iter(nodes[0]))]
    while path:
        for part in path[-1][1]:
            if type(part) is list and part[0] not in seen:
                seen.add(part[0])
                path.append((part[0], iter(nodes[part[0]])))
                break
        else:
            order.append(path.pop()[0])
    return order


def _fits(kind: type, fields: dict[Any, Any], contents: Node | None) -> bool:
    """Whether the class, as it is now, has room for all that was saved."""
    if issubclass(kind, enum.Enum):
        return fields.get("name") in kind.__members__ or issubclass(kind, enum.Flag)
    if contents and not issubclass(kind, (CONTAINERS.get(contents[0]) or VALUES[contents[0]]).type):
        return False
    if names := getattr(kind, "_fields", None) if issubclass(kind, tuple) else None:
        given = fields.keys() | getattr(kind, "_field_defaults", {}).keys()
        return given >= set(names) and (bool(kind.__dictoffset__) or fields.keys() <= set(names))
    return bool(kind.__dictoffset__) or all(_slot(kind, name) for name in fields if name is not None)


def _whole_object(kind: Any, fields: dict[Any, Any]) -> object:
    if issubclass(kind, enum.Enum):
        return kind[fields["name"]] if fields["name"] in kind.__members__ else kind(fields["value"])
    if issubclass(kind, msgspec.Struct):
        made = kind(**fields)
    elif None in fields:
        made = type(fields[None]).__new__(kind, fields[None])
    else:
        made = tuple.__new__(kind, [fields.pop(name, kind._field_defaults.get(name)) for name in kind._fields])
    _set_fields(made, fields)
    return made


def _set_fields(made: object, fields: dict[Any, Any]) -> None:
    """A field that the class has gained gets its default."""
    kind = type(made)
    if isinstance(made, Orphan) and None in fields:
        made.contents = fields[None]
    declared: Any = dataclasses.fields(made) if dataclasses.is_dataclass(made) else ()
    if isinstance(made, msgspec.Struct) and not fields.keys() >= set(made.__struct_fields__):
        declared = msgspec.structs.fields(made)
    for field in declared:
        if field.name not in fields and callable(field.default_factory):
            fields[field.name] = field.default_factory()
        elif field.name not in fields and field.default not in (dataclasses.MISSING, msgspec.NODEFAULT):
            fields[field.name] = field.default
    for name, value in fields.items():
        if name is not None and (slot := _slot(kind, name)):
            slot.__set__(made, value)
        elif name == "__dict__":  # a dict whose items are its attributes
            object.__setattr__(made, name, value)
        elif name is not None:
            object.__getattribute__(made, "__dict__")[name] = value


def _slot(kind: type, name: str) -> MemberDescriptorType | None:
    found = getattr(kind, name, None)
    return found if isinstance(found, MemberDescriptorType) and not name.startswith("__") else None
