"""Checks a value against a declared type and builds its typed copy, in one pass.

msgspec's own `convert` does not serve here: it lets NaN and ready-made records through unchecked, refuses
Lua's `{}` for a list and its `3.0` for an integer, and knows nothing of callbacks.
"""

import collections.abc as abc
import datetime
import enum
import functools
import math
import re
import sys
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import msgspec

from hardpoint.core.errors import BadValue, HardpointError, Item, nearest_name, suggest
from hardpoint.core.values.plain import MAX_INTEGER, MAX_ITEMS, Wrap, copy_plain, describe, exact_scalar, valid_text
from hardpoint.core.values.times import parse_time

T = TypeVar("T")
Convert = Callable[[Any, Wrap], Any]
MAX_TEXT_FIELD = 2**20
LARGEST = sys.float_info.max
_SIZED = frozenset({str, list, tuple, dict, set, frozenset})


class ValueShape(NamedTuple):
    expects: str
    convert: Convert
    frozen: bool = True
    """Whether such values can be shared without a copy."""
    callbacks: bool = False
    native: bool = False
    """Whether msgspec checks it just as strictly. That holds for numbers with both bounds."""
    unchecked: tuple[str, ...] = ()
    """The types within it that cannot be checked, and so take any plain data."""


class WrongKind(BadValue):
    """The value is of another kind altogether, so another member of a union may fit."""

    def __init__(self, expects: str, value: object) -> None:
        comma = "number" in expects and isinstance(value, str) and re.fullmatch(r"-?\d+,\d+", value)
        hint = "; write 1.5 for a fraction, with no comma and no quotes" if comma else ""
        super().__init__(f"must be {expects}, not {describe(value)}{hint}")
        self.expects = expects


def convert(value: object, kind: type[T], name: str, wrap: Wrap = None) -> T:
    """Check `value` as a `kind`. Errors call it `name`."""
    try:
        return typing.cast(T, shape_of(kind).convert(value, wrap))
    except BadValue as error:
        raise error.inside(name) from None


def share(value: Any) -> Any:
    """A value that another mod may keep: a record stays typed, and anything else is plain data."""
    if not isinstance(value, msgspec.Struct):
        return copy_plain(value)
    shape = _record(type(value))
    return value if shape.frozen else shape.convert(value, None)


def shape_of(kind: Any) -> ValueShape:
    """The shape of a type annotation. One that says nothing checkable takes any plain data."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is None and isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        return _record(kind)
    if kind in _SCALARS:
        return _SCALARS[kind]
    origin = origin or kind
    if origin is Annotated:
        return functools.reduce(_bounded, arguments[1:], shape_of(arguments[0]))
    if origin is Literal:
        return _choice(arguments)
    if origin in (typing.Union, types.UnionType):
        return _union([shape_of(argument) for argument in arguments])
    if origin in (list, abc.Sequence) or (origin is tuple and arguments[1:] == (...,)):
        return _sequence(shape_of(arguments[0]) if arguments else ANY, list if origin is list else tuple)
    if origin is tuple:
        return _fixed_tuple([shape_of(argument) for argument in arguments]) if arguments else _sequence(ANY, list)
    if origin in (set, frozenset, abc.Set):
        return _set(shape_of(arguments[0]) if arguments else ANY, set if origin is set else frozenset)
    if isinstance(origin, type) and issubclass(origin, enum.Enum) and not issubclass(origin, enum.Flag):
        return _member(origin)
    if isinstance(kind, typing.NewType):
        return shape_of(kind.__supertype__)
    if origin in (dict, abc.Mapping):
        return _mapping(*map(shape_of, arguments or (Any, Any)))
    if origin is abc.Callable:
        return ValueShape("a function", _function, callbacks=True)
    if kind in (Any, object) or isinstance(kind, TypeVar):
        return ANY
    name = getattr(kind, "__forward_arg__", None) or getattr(kind, "__name__", str(kind))
    return ANY._replace(unchecked=(name,))


def unchecked_warning(what: str, names: abc.Iterable[str]) -> str:
    return (
        f"{what}: the type {', '.join(names)} cannot be checked, so any plain data passes for it. "
        "Use plain types or a Record, imported at run time; or write Any."
    )


def _unchecked_in(shapes: abc.Iterable[ValueShape]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for shape in shapes for name in shape.unchecked))


def _nothing(value: Any, wrap: Wrap) -> None:
    if value is not None:
        raise WrongKind("nothing", value)


def _boolean(value: Any, wrap: Wrap) -> bool:
    if type(value := exact_scalar(value)) is bool:
        return value
    raise WrongKind("true or false (a boolean)", value)


def _number(value: Any, wrap: Wrap) -> float:
    if type(value) is not float and type(value) is not int:
        value = exact_scalar(value)
        if type(value) is not float and type(value) is not int:
            raise WrongKind("a number", value)
    if -LARGEST <= value <= LARGEST:
        return float(value)
    raise BadValue(f"must be a finite number, not {describe(value)}")


def _time(value: Any, wrap: Wrap) -> float:
    if isinstance(value, datetime.time):  # to TOML, a bare 10:30 is half past ten
        raise BadValue('is a time of day; put it in quotes, as in "40:00"')
    try:
        return parse_time(value) if isinstance(value, str) and ":" in value else _number(value, wrap)
    except HardpointError as error:
        is_text = isinstance(value, str) and not re.fullmatch(r"-?\d+,\d+", value)
        raise WrongKind('a number of seconds, or a time such as "40:00"', value) if is_text else error from None


def _integer(value: Any, wrap: Wrap) -> int:
    if type(value) is int and abs(value) <= MAX_INTEGER:
        return value
    value = exact_scalar(value)
    if type(value) in (int, float) and abs(value) <= MAX_INTEGER and value == int(value):
        return int(value)
    raise WrongKind("a whole number", value)


def _text(value: Any, wrap: Wrap) -> str:
    if type(value) is not str:
        value = exact_scalar(value)
        if type(value) is not str:
            raise WrongKind("text", value)
    if len(value) > MAX_TEXT_FIELD:
        raise BadValue(f"is longer than {MAX_TEXT_FIELD:,} characters; shorten it")
    return value if value.isascii() else valid_text(value)


def _function(value: Any, wrap: Wrap) -> Any:
    if not callable(value):
        raise WrongKind("a function", value)
    return wrap(value) if wrap else value


ANY = ValueShape("plain data", copy_plain, frozen=False, callbacks=True)
_SCALARS: dict[Any, ValueShape] = {
    None: ValueShape("nothing", _nothing),
    type(None): ValueShape("nothing", _nothing),
    bool: ValueShape("true or false (a boolean)", _boolean),
    int: ValueShape("a whole number", _integer),
    float: ValueShape("a number", _number),
    str: ValueShape("text", _text),
}


def _bounded(shape: ValueShape, meta: object) -> ValueShape:
    """Each bound applies to the values that it can: in `Annotated[int | None, Meta(ge=0)]`, only to the number."""
    if not isinstance(meta, msgspec.Meta):
        return shape
    if meta.extra and meta.extra.get("secret"):
        shape = _secret(shape)
    if meta.extra and meta.extra.get("time"):
        shape = shape._replace(convert=_time)
    inner, above, least, most, below, step = shape.convert, meta.gt, meta.ge, meta.le, meta.lt, meta.multiple_of
    shortest, longest, pattern = meta.min_length, meta.max_length, meta.pattern and re.compile(meta.pattern)

    def check(value: Any, wrap: Wrap) -> Any:
        value = inner(value, wrap)
        if type(value) is float or type(value) is int:
            if least is not None and value < least:
                raise BadValue(f"must be at least {least:g}, not {value:g}")
            if most is not None and value > most:
                raise BadValue(f"must be at most {most:g}, not {value:g}")
            if above is not None and value <= above:
                raise BadValue(f"must be more than {above:g}, not {value:g}")
            if below is not None and value >= below:
                raise BadValue(f"must be less than {below:g}, not {value:g}")
            if step and abs(math.remainder(value, step)) > step * 1e-9:
                raise BadValue(f"must be a multiple of {step:g}, not {value:g}")
        elif type(value) in _SIZED:
            if shortest and len(value) < shortest:
                raise BadValue("must not be empty" if shortest == 1 else f"needs at least {shortest} items")
            if longest is not None and len(value) > longest:
                raise BadValue(f"is too long: the most is {longest:,}, and it has {len(value):,}")
            if pattern and type(value) is str and not pattern.search(value):
                raise BadValue(f"must match the pattern {pattern.pattern}, not {describe(value)}")
        return value

    return shape._replace(convert=check, native=inner is _number and least is not None and most is not None)


def _secret(shape: ValueShape) -> ValueShape:
    """A value of the wrong kind is not quoted in the error."""

    def check(value: Any, wrap: Wrap) -> Any:
        try:
            return shape.convert(value, wrap)
        except WrongKind as error:
            problem = f"must be {error.expects} (what was given is not shown, since it may be secret)"
            raise BadValue(problem, *error.path) from None

    return shape._replace(convert=check)


def _member(kind: type[enum.Enum]) -> ValueShape:
    """An enum's member is given by its value."""
    choice = _choice(tuple(member.value for member in kind))

    def check(value: Any, wrap: Wrap) -> Any:
        if isinstance(value, kind):
            return value
        return kind(choice.convert(int(value) if type(value) is float and value.is_integer() else value, wrap))

    return ValueShape(choice.expects, check, frozen=False)


def _choice(choices: tuple[Any, ...]) -> ValueShape:
    names = [str(choice) for choice in choices]
    folded = {name.lower(): choice for name, choice in zip(names, choices, strict=True)}
    expects = "one of " + ", ".join(f'"{name}"' for name in names)

    def check(value: Any, wrap: Wrap) -> Any:
        if not isinstance(value, str | int | float):
            raise WrongKind(expects, value)
        try:
            return folded[str(value).strip().lower()]
        except KeyError:
            nearest = nearest_name(str(value), names)
            hint = f". Did you mean '{nearest}'?" if nearest else ""
            raise BadValue(f"must be {expects}, not {describe(value)}{hint}") from None

    return ValueShape(expects, check)


def _union(members: list[ValueShape]) -> ValueShape:
    real = [member for member in members if member.convert is not _nothing]
    optional = len(real) < len(members)
    expects = " or ".join(member.expects for member in real)
    converters = [member.convert for member in real]
    only = converters[0] if len(converters) == 1 else None

    def check(value: Any, wrap: Wrap) -> Any:
        if value is None and optional:
            return None
        if only:
            return only(value, wrap)
        for converter in converters:
            try:
                return converter(value, wrap)
            except WrongKind as error:
                if error.path:
                    raise
        raise WrongKind(expects, value)

    native = len(real) == 1 and real[0].native
    return ValueShape(
        expects, check, all(m.frozen for m in real), any(m.callbacks for m in real), native, _unchecked_in(real)
    )


def _sequence(item: ValueShape, build: type) -> ValueShape:
    def check(value: Any, wrap: Wrap) -> Any:
        # Lua cannot tell an empty list from an empty map.
        if not isinstance(value, list | tuple) and not (isinstance(value, dict) and not value):
            raise WrongKind("a list", value)
        if len(value) > MAX_ITEMS:
            raise BadValue(f"has more than {MAX_ITEMS:,} items; make it smaller")
        items = []
        try:
            for each in value:
                items.append(item.convert(each, wrap))
        except BadValue as error:
            raise error.inside(Item(len(items))) from None
        return build(items)

    return ValueShape("a list", check, item.frozen and build is tuple, item.callbacks, unchecked=item.unchecked)


def _fixed_tuple(shapes: list[ValueShape]) -> ValueShape:
    expects = f"a list of {len(shapes)} items"

    def check(value: Any, wrap: Wrap) -> Any:
        if not isinstance(value, list | tuple):
            raise WrongKind(expects, value)
        if len(value) != len(shapes):
            raise BadValue(f"must be {expects}, but has {len(value):,}")
        items = []
        try:
            for shape, each in zip(shapes, value, strict=True):
                items.append(shape.convert(each, wrap))
        except BadValue as error:
            raise error.inside(Item(len(items))) from None
        return tuple(items)

    return ValueShape(expects, check, False, any(each.callbacks for each in shapes), unchecked=_unchecked_in(shapes))


def _set(item: ValueShape, build: type) -> ValueShape:
    """A set is given as a list, or from Python as a set."""
    as_list = _sequence(item, list)

    def check(value: Any, wrap: Wrap) -> Any:
        items = as_list.convert(list(value) if isinstance(value, abc.Set) else value, wrap)
        try:
            return build(items)
        except TypeError:
            raise BadValue("is a set, so it cannot hold lists or maps") from None

    return as_list._replace(convert=check)


def _mapping(key: ValueShape, item: ValueShape) -> ValueShape:
    plain = item.convert is copy_plain

    def check(value: Any, wrap: Wrap) -> Any:
        if isinstance(value, msgspec.Struct):
            value = msgspec.structs.asdict(value)
        elif isinstance(value, list) and (not value or key.convert is _integer):
            value = dict(enumerate(value, 1))
        if not isinstance(value, abc.Mapping):
            raise WrongKind("a map", value)
        if plain:
            value = copy_plain(value, wrap)
        items = {}
        for name, each in value.items():
            try:
                items[key.convert(name, None)] = each if plain else item.convert(each, wrap)
            except BadValue as error:
                raise error.inside(name if isinstance(name, str | int) else describe(name)) from None
        return items

    return ValueShape("a map", check, False, item.callbacks, unchecked=_unchecked_in([key, item]))


def _record(record: type[msgspec.Struct]) -> ValueShape:
    # Kept on the class, so that it goes when a reloaded mod's class goes.
    shape: ValueShape | None = record.__dict__.get("_hardpoint_shape")
    if shape is not None:
        return shape
    fields = msgspec.structs.fields(record)
    required = [field.name for field in fields if field.required]
    expects = "a map of " + ", ".join(required or [field.name for field in fields])
    converters: dict[str, Convert] = {}
    native = False

    def check(value: Any, wrap: Wrap) -> Any:
        if type(value) is not dict:
            if isinstance(value, msgspec.Struct):
                value = msgspec.structs.asdict(value)
            elif not isinstance(value, abc.Mapping):
                raise WrongKind(expects, value)
        if native:  # coordinates are most of what crosses
            try:
                return msgspec.convert(value, record)
            except (ValueError, TypeError):
                pass  # the walk below mends it, or says what is wrong
        given = {}
        for name, each in value.items():
            converter = converters.get(name)
            if converter is None:
                if not isinstance(name, str):  # Lua reads { x = 1,5 } as x = 1 and a stray 5
                    raise BadValue(f"has {describe(each)} without a key; is that a decimal comma?")
                advice = getattr(record, "guessed_keys", {}).get(name.lower()) or suggest(name, converters)
                raise BadValue(f"is not a known key. {advice}", name)
            try:
                given[name] = converter(each, wrap)
            except BadValue as error:
                raise error.inside(name) from None
        try:
            return record(**given)
        except TypeError:
            missing = [name for name in required if name not in given]
            if not missing:
                raise
            remedy = f"it must be {expects}" if len(required) > 1 else "add that key"
            raise BadValue(f"lacks {', '.join(missing)}; {remedy}") from None

    # Set before the fields are read, for records that contain their own kind.
    setattr(record, "_hardpoint_shape", ValueShape(expects, check, False, True))  # noqa: B010
    shapes = {field.name: shape_of(field.type) for field in fields}
    converters.update({name: each.convert for name, each in shapes.items()})
    native = record.__struct_config__.forbid_unknown_fields and all(each.native for each in shapes.values())
    frozen = record.__struct_config__.frozen and all(each.frozen for each in shapes.values())
    callbacks = any(each.callbacks for each in shapes.values())
    shape = ValueShape(expects, check, frozen, callbacks, unchecked=_unchecked_in(shapes.values()))
    setattr(record, "_hardpoint_shape", shape)  # noqa: B010
    return shape
