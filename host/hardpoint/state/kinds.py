"""The types of Python's own that a state may hold, and the parts that each is made of. The first part is the detail."""

import array
import copy
import functools
import ipaddress
import pathlib
import random
import time
import uuid
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from datetime import time as time_of_day
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from types import SimpleNamespace
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from hardpoint.mission.layers import Settings

Parts = list[Any]


@dataclass
class Copies:
    """Takes the place of a `defaultdict`'s lambda, such as `lambda: 0`."""

    example: Any

    def __call__(self) -> Any:
        return copy.deepcopy(self.example)


class Container(NamedTuple):
    """It is made empty and then filled, so it can hold itself. Both steps pass by a subclass's own methods."""

    type: type[Any]
    parts: Callable[[Any], Parts]
    fill: Callable[[Any, Any, Parts], object]
    hashes: bool = True
    """Whether its items must be complete before they go in."""


class Value(NamedTuple):
    """It is made from its parts in one step."""

    type: type[Any]
    parts: Callable[[Any], Parts]
    build: Callable[..., Any]


def _flat(pairs: Iterable[tuple[Any, Any]], detail: object = None) -> Parts:
    return [detail, *chain.from_iterable(pairs)]


def paired(items: Parts) -> Iterable[tuple[Any, Any]]:
    return zip(items[::2], items[1::2], strict=True)


def _fill_dict(value: Any, detail: object, items: Parts) -> None:
    dict.update(value, paired(items))


def _fill_ordered(value: Any, detail: object, items: Parts) -> None:
    for key, item in paired(items):
        OrderedDict.__setitem__(value, key, item)


def _fill_defaults(value: Any, factory: Any, items: Parts) -> None:
    defaultdict.__init__(value, factory, paired(items))


def _generator(gauss: float | None, version: int, *words: int) -> random.Random:
    generator = random.Random(0)
    generator.setstate((version, words, gauss))
    return generator


def _generator_parts(generator: random.Random) -> Parts:
    version, words, gauss = generator.getstate()
    return [gauss, version, *words]


def _clock(kind: Any) -> Value:
    return Value(
        kind,
        lambda v: [v.replace(tzinfo=None).isoformat(), v.tzinfo, v.fold],
        lambda text, zone, fold: kind.fromisoformat(text).replace(tzinfo=zone, fold=fold),
    )


def _as_text(kind: type, build: Callable[[str], object] | None = None) -> Value:
    return Value(kind, lambda v: [str(v)], build or kind)


def _partial(detail: None, function: Any, args: Any, *named: Any) -> object:
    return functools.partial(function, *args, **dict(paired(list(named))))


def _numpy(dtype: str, data: bytes, is_scalar: bool, *shape: int) -> object:
    import numpy

    found = numpy.frombuffer(data, dtype).reshape(shape).copy()  # which refuses a dtype that holds objects
    return found[()] if is_scalar else found


CONTAINERS = {
    "map": Container(dict, lambda v: _flat(dict.items(v)), _fill_dict),
    "Counter": Container(Counter, lambda v: _flat(dict.items(v)), _fill_dict),
    "OrderedDict": Container(OrderedDict, lambda v: _flat(OrderedDict.items(v)), _fill_ordered),
    "defaultdict": Container(defaultdict, lambda v: _flat(dict.items(v), v.default_factory), _fill_defaults),
    "set": Container(set, lambda v: [None, *set.__iter__(v)], lambda v, _, items: set.update(v, items)),
    "list": Container(list, lambda v: [None, *list.__iter__(v)], lambda v, _, items: list.extend(v, items), False),
    "deque": Container(
        deque, lambda v: [v.maxlen, *deque.__iter__(v)], lambda v, most, items: deque.__init__(v, items, most), False
    ),
    "namespace": Container(
        SimpleNamespace, lambda v: _flat(vars(v).items()), lambda v, _, items: vars(v).update(paired(items)), False
    ),
}
VALUES = {
    "tuple": Value(tuple, lambda v: [None, *tuple.__iter__(v)], lambda _, *items: items),
    "frozenset": Value(frozenset, lambda v: [None, *frozenset.__iter__(v)], lambda _, *items: frozenset(items)),
    "settings": Value(Settings, lambda v: _flat(v.items()), lambda _, *items: Settings(dict(paired(list(items))))),
    "copies": Value(Copies, lambda v: [None, v.example], lambda _, example: Copies(example)),
    "int": Value(int, lambda v: [hex(v)], lambda digits: int(digits, 16)),
    "complex": Value(complex, lambda v: [v.real, v.imag], complex),
    "Fraction": Value(Fraction, lambda v: [v.numerator, v.denominator], Fraction),
    "range": Value(range, lambda v: [v.start, v.stop, v.step], range),
    "bytearray": Value(bytearray, lambda v: [v.hex()], bytearray.fromhex),
    "array": Value(array.array, lambda v: [v.typecode, v.tobytes()], array.array),
    "Random": Value(random.Random, _generator_parts, _generator),
    "date": _as_text(date, date.fromisoformat),
    "datetime": _clock(datetime),
    "time": _clock(time_of_day),
    "timedelta": Value(timedelta, lambda v: [v.days, v.seconds, v.microseconds], timedelta),
    "timezone": Value(timezone, lambda v: list(v.__getinitargs__()), timezone),
    "ZoneInfo": Value(ZoneInfo, lambda v: [v.key], ZoneInfo),
    "struct_time": Value(time.struct_time, lambda v: [*v, v.tm_zone, v.tm_gmtoff], lambda *all: time.struct_time(all)),
    "Decimal": _as_text(Decimal),
    "UUID": _as_text(uuid.UUID),
    "Path": Value(type(pathlib.Path()), lambda v: [v.as_posix()], pathlib.Path),
    "IPv4Address": _as_text(ipaddress.IPv4Address),
    "IPv6Address": _as_text(ipaddress.IPv6Address),
    "IPv4Network": _as_text(ipaddress.IPv4Network),
    "IPv6Network": _as_text(ipaddress.IPv6Network),
}
_BY_NAME: dict[str, Container | Value] = {**CONTAINERS, **VALUES}
KINDS = {kind.type: (name, kind) for name, kind in _BY_NAME.items()}
CONTAINERS["sequence"] = CONTAINERS["list"]
VALUES["partial"] = Value(object, list, _partial)
VALUES["numpy"] = Value(object, lambda v: [v.dtype.str, v.tobytes(), type(v).__name__ != "ndarray", *v.shape], _numpy)
