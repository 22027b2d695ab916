"""Reads types, fields, parameters and docstrings off Python's own objects."""

import ast
import collections.abc as abc
import inspect
import itertools
import textwrap
import types
import typing
from collections.abc import Callable, Iterable
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from hardpoint import Handle

Form = Literal["nothing", "scalar", "choice", "union", "list", "map", "function", "record", "handle", "any"]
RecordType = type[msgspec.Struct]


class Field(NamedTuple):
    """A record's field, or a function's parameter."""

    name: str
    kind: Any
    required: bool
    default: Any = None
    doc: str = ""


class Call(NamedTuple):
    name: str
    parameters: tuple[Field, ...]
    result: Any
    doc: str
    shorter: tuple[tuple[Field, ...], ...] = ()
    """The other lists of parameters that it takes."""


def split(kind: Any) -> tuple[Form, tuple[Any, ...]]:
    """An annotation's form and its parts. A function's last part is its result."""
    origin, parts = typing.get_origin(kind) or kind, typing.get_args(kind)
    if origin is Annotated and (meta := bounds(kind)).extra == {"time": True}:
        return "union", (Annotated[float, msgspec.Meta(ge=meta.ge, le=meta.le)], str)
    if origin is Annotated:
        return split(parts[0])
    if kind in (None, types.NoneType):
        return "nothing", ()
    if kind in (bool, int, float, str):
        return "scalar", (kind,)
    if origin is Literal:
        return "choice", parts
    if origin in (typing.Union, types.UnionType):
        return "union", parts
    if origin in (list, tuple, abc.Sequence):
        return "list", parts[:1]
    if origin in (dict, abc.Mapping):
        return "map", parts
    if origin is abc.Callable:
        return "function", (*parts[0], parts[1])
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        return "record", (kind,)
    if isinstance(kind, type) and issubclass(kind, Handle):
        return "handle", (kind,)
    if kind in (Any, object):
        return "any", (kind,)
    raise TypeError(f"the generator cannot describe the type {kind}.")


def members(kind: Any) -> list[tuple[Form, tuple[Any, ...]]]:
    """Each member of a union, split. Any other type is its own only member."""
    form, parts = split(kind)
    return [member for part in parts for member in members(part)] if form == "union" else [(form, parts)]


def may_be_nothing(kind: Any) -> bool:
    return ("nothing", ()) in members(kind)


def bounds(kind: Any) -> msgspec.Meta:
    return next((note for note in getattr(kind, "__metadata__", ()) if isinstance(note, msgspec.Meta)), msgspec.Meta())


def doc_of(thing: object) -> str:
    """Its own docstring on one line; never an inherited one."""
    return " ".join((thing.__doc__ or "").split())


@cache
def fields_of(record: RecordType) -> tuple[Field, ...]:
    docs = {name: doc for base in reversed(record.__mro__) for name, doc in _field_docs(base).items()}
    return tuple(
        Field(each.name, each.type, each.required, _default(each), docs.get(each.name, ""))
        for each in msgspec.structs.fields(record)
    )


def call_of(function: Callable[..., object], kinds: dict[str, Any] | None = None) -> Call:
    """A method, without its `self`. `kinds` take the place of its own annotations."""
    hints = typing.get_type_hints(function, include_extras=True) | (kinds or {})
    parameters = list(inspect.signature(function).parameters.values())[1:]
    fields = tuple(Field(each.name, hints[each.name], each.default is each.empty) for each in parameters)
    return Call(function.__name__, fields, hints["return"], doc_of(function))


def records_in(kinds: Iterable[Any], *, through_callbacks: bool = True) -> list[RecordType]:
    """Every record that these types lead to, by name."""
    found: set[RecordType] = set()
    waiting = list(kinds)
    while waiting:
        form, parts = split(waiting.pop())
        if form == "record" and parts[0] not in found:
            found.add(parts[0])
            waiting += [field.kind for field in fields_of(parts[0])]
        elif form in ("union", "list", "map") or (form == "function" and through_callbacks):
            waiting += parts
    return sorted(found, key=name_of)


def name_of(kind: type) -> str:
    return kind.__name__.lstrip("_")


def can_stand_in(given: RecordType, wanted: RecordType) -> bool:
    """The host takes one record for another whose keys it fits, as a `Position` for a `Point`."""
    has, wants = ({field.name: field for field in fields_of(each)} for each in (given, wanted))
    required = {name for name, field in wants.items() if field.required}
    if given is wanted or not required or not required <= has.keys() <= wants.keys():
        return False
    return all(member in members(wants[name].kind) for name, field in has.items() for member in members(field.kind))


def _default(field: msgspec.structs.FieldInfo) -> Any:
    if field.default_factory is not msgspec.NODEFAULT:
        return field.default_factory()
    return None if field.required else field.default


def _field_docs(record: type) -> dict[str, str]:
    """Python drops the string that follows a field, so it is read from the source."""
    if not record.__module__.startswith("hardpoint"):
        return {}
    definition = ast.parse(textwrap.dedent(inspect.getsource(record))).body[0]
    assert isinstance(definition, ast.ClassDef)
    docs = {}
    for pair in itertools.pairwise(definition.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                docs[name] = " ".join(text.split())
    return docs
