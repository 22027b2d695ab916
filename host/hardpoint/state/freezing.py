"""Turns a Python state into bytes."""

import builtins
import contextlib
import enum
import marshal
from collections.abc import Generator, Iterator, Mapping
from functools import partial
from itertools import chain
from random import Random
from types import FunctionType, MemberDescriptorType
from typing import Any, NamedTuple

import msgspec

from hardpoint.core.errors import BadValue
from hardpoint.core.values.plain import MAX_INTEGER, describe
from hardpoint.state import nodes
from hardpoint.state.classes import PREFIX, Classes, Orphan
from hardpoint.state.factories import LostFactory, codes_in
from hardpoint.state.kinds import KINDS, VALUES, Copies
from hardpoint.state.nodes import KEYED, UNKEPT, Frozen, Node

SLICE_PARTS = 3000
_SCALAR_OF = {str: str.__str__, int: int.__int__, float: float.__float__}
_OTHER_SCALARS = (float, bool, type(None))
_BASES = KEYED | nodes.LISTED
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8

Slices = Generator[None, None, Frozen]


def finish(slices: Slices) -> Frozen:
    """Without the pauses."""
    while True:
        try:
            next(slices)
        except StopIteration as end:
            frozen: Frozen = end.value
            return frozen


def freeze(state: object, classes: Classes | None = None) -> Frozen:
    return finish(_Freezer(classes or Classes()).slices(state))


def freeze_in_slices(state: object, classes: Classes) -> Slices:
    """The state as it is now. If one call into C can copy it, the work is done on the copy, with pauses."""
    try:
        copy = marshal.loads(marshal.dumps(state))  # type: ignore[arg-type]
    except (ValueError, RecursionError):
        return freeze(state, classes)
    freezer = _Freezer(classes)
    frozen = yield from freezer.slices(copy)
    return freeze(state, classes) if freezer.met_bytes else frozen  # marshal makes bytes of any buffer


def check_size_in_slices(state: object, classes: Classes) -> Generator[None, None, None]:
    """Raises `TooBig`. The state may change during the pauses, so the count is an estimate."""
    yield from _Freezer(classes).slices(state)


class _Contents(NamedTuple):
    """What an object holds as the `base` that its class derives from."""

    value: object
    base: type


class _Made(NamedTuple):
    """A node whose parts are known already."""

    kind: str
    parts: list[Any]


class _Layout(NamedTuple):
    name: str
    base: type
    slots: dict[str, MemberDescriptorType]


class _Freezer:
    def __init__(self, classes: Classes) -> None:
        self.met_bytes = False
        self._classes = classes
        self._layouts: dict[type, _Layout | None] = {}

    def slices(self, state: object) -> Slices:
        if not isinstance(state, Mapping):
            raise BadValue(f"must be a table or dict, not {describe(state)}", "state")
        found: list[object] = [state]
        numbers, made, items, text, visited, pause_at = {id(state): 0}, [], 0, 0, 0, SLICE_PARTS
        for value in found:
            made.append(node := self._node(value))
            items += (len(node) - 2) // (2 if node[0] in KEYED else 1)
            nodes.check_size(items, text)
            start = 1
            while start < len(node):
                end = min(len(node), start + pause_at - visited)
                for at, part in enumerate(node[start:end], start):
                    kind = type(part)
                    if kind is str:
                        text += len(part)
                    elif kind is bytes:
                        text, self.met_bytes = text + len(part), True
                    elif abs(part) > MAX_INTEGER if kind is int else kind not in _OTHER_SCALARS:
                        node[at] = [numbers.setdefault(id(part), len(found))]
                        if node[at][0] == len(found):
                            found.append(part)
                visited, start = visited + end - start, end
                if visited == pause_at:
                    pause_at += max(SLICE_PARTS, visited // 8)
                    yield
        nodes.check_size(items, text)
        if made[0][0] == UNKEPT:
            raise BadValue(f"is {made[0][1]}", "state")
        return Frozen(nodes.pack(made), all(node[0] != UNKEPT for node in made))

    def _node(self, value: Any) -> Node:
        kind = type(value)
        if kind is _Contents:
            value, kind = value
        if known := KINDS.get(kind):
            node = [known[0], *known[1].parts(value)]
            if known[0] == "defaultdict":
                node[1] = self._factory(node[1])
            return node
        if kind is _Made:
            return [value.kind, *value.parts]
        if isinstance(value, type) and (name := self._classes.name_of(value)):
            return ["class", name]
        if kind.__module__ == "numpy" and getattr(getattr(value, "dtype", None), "kind", "O") in "biufcSUMm":
            return ["numpy", *VALUES["numpy"].parts(value)]
        if kind not in self._layouts:
            self._layouts[kind] = self._layout(kind)
        if layout := self._layouts[kind]:
            return ["object", layout.name, *chain.from_iterable(_fields(value, layout))]
        if isinstance(value, msgspec.Struct) and not self._classes.is_own(kind):  # a record from another mod
            return ["namespace", None, *chain.from_iterable(msgspec.structs.asdict(value).items())]
        return [UNKEPT, self._why_not(value)]

    def _layout(self, kind: type) -> _Layout | None:
        is_other_mods = kind.__module__.startswith(PREFIX) and not self._classes.is_own(kind)
        if is_other_mods or (name := self._classes.name_of(kind)) is None:
            return None
        base = next(each for each in kind.__mro__ if each in KINDS or not _is_written_in_python(each))
        is_data = issubclass(kind, enum.Enum | msgspec.Struct)
        if not (is_data or base in (object, *_SCALAR_OF) or (base in KINDS and KINDS[base][0] in _BASES)):
            return None
        members = (item for each in kind.__mro__[: kind.__mro__.index(base)] for item in vars(each).items())
        slots = {key: each for key, each in members if isinstance(each, MemberDescriptorType)}
        return _Layout(name, object if is_data else base, slots)

    def _factory(self, factory: Any) -> object:
        """A lambda that is a constant, as `lambda: 0`, is kept as its result, and so outlasts any edit."""
        if type(factory) is partial:
            return _Made(
                "partial", [None, self._factory(factory.func), factory.args, *chain(*factory.keywords.items())]
            )
        if not isinstance(factory, FunctionType):
            return factory
        if self._classes.is_own(factory) and (name := self._classes.name_of(factory)):
            return _Made("class", [name])
        names = (name for code in codes_in(factory.__code__) for name in code.co_names)
        meanings = (factory.__globals__.get(name, vars(builtins).get(name)) for name in names)
        if not (factory.__closure__ or factory.__defaults__) and all(map(_is_plain_type, meanings)):
            with contextlib.suppress(Exception):
                return Copies(factory())
        with contextlib.suppress(ValueError):  # a variable that it uses has no value yet
            values = (cell.cell_contents for cell in factory.__closure__ or ())
            captured = [_Made("hp", [None]) if each is self._classes.hp is not None else each for each in values]
            if place := self._classes.place_of(factory):
                return _Made("lambda", [*place, factory.__defaults__, *captured])
        return factory

    def _why_not(self, value: object) -> str:
        kind = type(value)
        if kind is LostFactory:
            return "a lambda that this version no longer has; set that default_factory again as the mod starts"
        if isinstance(value, Orphan):
            name = value._class_name.rpartition(":")[2]
            return f"a {name}, and this version has no such class to hold it; define it, or convert it in hp.migrate"
        if self._classes.is_own(kind) and "<locals>" in kind.__qualname__:
            return f"a {kind.__name__}, whose class cannot be found again; define it at the top level of its file"
        return f"{describe(value)}, which cannot be kept; keep it in a variable, and only its data in hp.state"


def _fields(value: Any, layout: _Layout) -> Iterator[tuple[str | None, object]]:
    if isinstance(value, enum.Enum):
        yield from (("name", value.name), ("value", value.value))
        return
    if layout.base is tuple and hasattr(value, "_fields"):
        yield from zip(value._fields, value, strict=True)
    elif layout.base in _SCALAR_OF:
        yield None, _SCALAR_OF[layout.base](value)
    elif layout.base is not object:
        yield None, _Contents(value, layout.base)
    for name, slot in layout.slots.items():
        try:
            yield name, slot.__get__(value)
        except AttributeError:
            continue  # it was never set
    if type(value).__dictoffset__:
        attributes = object.__getattribute__(value, "__dict__")
        yield from [("__dict__", value)] if attributes is value else list(attributes.items())


def _is_written_in_python(kind: type) -> bool:
    """A class in C may hold what no field shows."""
    return kind.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE


def _is_plain_type(thing: object) -> bool:
    """Whether a lambda that uses it gives the same at each call, and changes nothing."""
    return isinstance(thing, type) and thing is not Random and (thing in KINDS or thing in _SCALAR_OF)
