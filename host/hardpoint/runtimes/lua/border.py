"""The one place where values cross between Python and Lua; `sandbox/wire.lua` is the other side.

Only scalars ever cross. lupa can deliver the wrong Python object, and its table conversion can end the
process, so tables travel as a flat run of tokens and functions as numbers.
"""

import types
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec.structs import astuple

from hardpoint.core.ownership import Handle
from hardpoint.core.values.plain import MAX_INTEGER, Unplain, exact_scalar
from hardpoint.state.nodes import Node

NIL, FALSE, LIST, MAP, FUNCTION, HANDLE, UNPLAIN, RECORD, SEQUENCE, STATE, NODE = range(11)
EXACT_IN_5_1 = 2**53
"""Lua 5.1 has only floats, which round a whole number that is larger than this."""
MAX_LAYOUT_FIELDS = 40

Token = bytes | int | float | bool
Layout = list[list[Any]]
"""For each field `[name]`, or `[name, layout]` if it is a record."""


class Numbers(NamedTuple):
    """A list that crosses whole, as one table, and so many times faster."""

    values: list[Any]

    def tokens(self) -> list[Token]:
        # One NumPy scalar would give the sum its own type.
        return self.values if type(sum(self.values, 0.0)) is float else list(map(float, self.values))


class Border:
    def __init__(self, version: str, function_of: Callable[[int], object]) -> None:
        self.largest_integer = EXACT_IN_5_1 if version == "5.1" else MAX_INTEGER
        """A larger one goes to Lua as its digits."""
        self._only_floats = version == "5.1"
        self.lent: dict[int, Any] = {}
        """The callbacks and handles that Lua knows by number."""
        self._last_lent = 0
        self._function_of = function_of

    def encode(self, values: Sequence[Any]) -> list[Token]:
        """`values` have been checked already, as plain data or against their declared type."""
        tokens: list[Token] = []
        self._put_all(values, tokens)
        return tokens

    def encode_state(self, nodes: list[Node]) -> list[Token]:
        """`nodes` are simplified. Only what a table can hold is left of one that a Python mod saved."""
        tokens: list[Token] = [False, STATE, len(nodes)]
        for kind, had_metatable, *parts in nodes:
            tag = {"list": LIST, "sequence": SEQUENCE}.get(kind, MAP)
            parts = parts if kind in ("map", "list", "sequence") else []
            self._put_all((had_metatable is True, tag, len(parts) // (2 if tag == MAP else 1)), tokens)
            for at, part in enumerate(parts):
                if type(part) is list:
                    tokens += (False, NODE, part[0])
                elif type(part) is bytes or (type(part) is int and float(part) == part):
                    tokens.append(part)
                elif tag == MAP and at % 2 == 0 and (part is None or part != part):
                    tokens.append(b"contents" if part is None else b"nan")
                else:
                    self._put_all((part,), tokens)
        return tokens

    def decode(self, tokens: Sequence[Token]) -> list[Any]:
        """Nothing is checked here: what cannot cross becomes an `Unplain`, for the checker to place."""
        stream = iter(tokens)
        # Most are text, for which a call would cost more than the decoding does.
        return [
            token.decode("utf-8", "backslashreplace") if type(token) is bytes else self._value(token, stream)
            for token in stream
        ]

    def _put_all(self, values: Any, tokens: list[Token]) -> None:
        for value in values:
            kind = type(value)
            if kind is str:
                tokens.append(to_bytes(value))
            elif kind is float or value is True:
                tokens.append(value)
            elif kind is int:
                tokens.append(value if abs(value) <= self.largest_integer else b"%d" % value)
            elif value is None or value is False:
                tokens += (False, NIL if value is None else FALSE, 0)
            elif isinstance(value, msgspec.Struct):
                tokens += (False, RECORD, _field_names(kind.__struct_fields__))
                self._put_all(astuple(value), tokens)
            elif kind is list or kind is tuple:
                tokens += (False, LIST, len(value))
                self._put_all(value, tokens)
            elif isinstance(value, Mapping):
                tokens += (False, MAP, len(value))
                for pair in value.items():
                    self._put_all(pair, tokens)
            elif isinstance(value, Handle) or callable(value):
                self._last_lent += 1
                self.lent[self._last_lent] = value
                tokens += (False, HANDLE if isinstance(value, Handle) else FUNCTION, self._last_lent)
            elif kind is set or kind is frozenset:
                self._put_all((sorted(value, key=repr),), tokens)
            elif (exact := exact_scalar(value)) is not value:
                self._put_all((exact,), tokens)
            else:
                raise TypeError(f"a {kind.__name__} cannot cross into Lua")

    def _value(self, token: Any, stream: Iterator[Any]) -> Any:
        """The value that begins with `token`. False marks one that has more tokens to come."""
        kind = type(token)
        if kind is bytes:
            return token.decode("utf-8", "backslashreplace")
        if kind is int and self._only_floats and abs(token) > EXACT_IN_5_1:
            return float(token)  # which it is in Lua, and so would be in another Lua mod
        if token is not False:
            return token
        tag, payload, value = next(stream), next(stream), self._value
        if tag == MAP:
            items = {value(key, stream): value(next(stream), stream) for key in islice(stream, payload)}
            # Lua 5.4 gives the keys in another order on each run.
            return items if self._only_floats else {key: items[key] for key in sorted(items, key=_key_order)}
        if tag == LIST:
            return [value(item, stream) for item in islice(stream, payload)]
        if tag == FUNCTION:
            return self._function_of(payload)
        if tag == HANDLE:
            return self.lent.get(payload)
        if tag == UNPLAIN:
            return Unplain(payload.decode())
        return False if tag == FALSE else None


def _key_order(key: object) -> tuple[bool, Any]:
    return (False, key) if isinstance(key, int | float) else (True, key if isinstance(key, str) else "")


@lru_cache(maxsize=1024)
def _field_names(names: tuple[str, ...]) -> bytes:
    return " ".join(names).encode()


def to_bytes(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace")


def layout_of(record: type[msgspec.Struct], depth: int = 0) -> Layout | None:
    """A record's fields, if they are all scalars or such records, so that it can cross as bare scalars."""
    layout: Layout = []
    for field in msgspec.structs.fields(record):
        kinds = _alternatives(field.type) - {type(None)}
        if kinds <= {str, int, float, bool}:
            layout.append([field.name])
            continue
        inner = kinds.pop()
        is_record = not kinds and isinstance(inner, type) and issubclass(inner, msgspec.Struct)
        if not is_record or depth or (fields := layout_of(inner, depth + 1)) is None:
            return None
        layout.append([field.name, fields])
    size = sum(1 + len(field[-1]) if len(field) > 1 else 1 for field in layout)
    return layout if size <= MAX_LAYOUT_FIELDS else None


def flatten(record: msgspec.Struct, layout: Layout) -> list[Any]:
    """Raises `OverflowError` for a whole number that not every Lua can hold."""
    scalars: list[Any] = []
    for value, field in zip(astuple(record), layout):  # noqa: B905 (strict= halves the speed)
        if type(value) is str:
            scalars.append(to_bytes(value))
        elif len(field) == 1:
            scalars.append(value if type(value) in (float, bool) or value is None else _scalar(value))
        elif value is None:
            scalars += [None] * (1 + len(field[1]))
        else:
            scalars.append(True)
            scalars += flatten(value, field[1])
    return scalars


def _scalar(value: object) -> object:
    exact = exact_scalar(value)
    if type(exact) is int:
        if abs(exact) > EXACT_IN_5_1:
            raise OverflowError
    elif exact is value:
        raise TypeError(f"a {type(value).__name__} cannot cross into Lua")
    return to_bytes(exact) if isinstance(exact, str) else exact


def _alternatives(kind: Any) -> set[Any]:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is Annotated:
        return _alternatives(arguments[0])
    if origin is Literal:
        return {type(argument) for argument in arguments}
    if origin in (typing.Union, types.UnionType):
        return set().union(*map(_alternatives, arguments))
    return {origin or kind}
