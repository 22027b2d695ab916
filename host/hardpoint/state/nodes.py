"""A state as a flat list of nodes, so that sharing, cycles and depth need no care. See docs/formats.md."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from hardpoint.core.errors import BadValue, Item, Key
from hardpoint.core.values.plain import MAX_STATE_ITEMS, MAX_TEXT_BYTES, TooBig

Node = list[Any]
"""`[kind, detail, *items]`. The detail and each item is a scalar, or `[number]` for another node."""

KEYED = frozenset({"map", "OrderedDict", "Counter", "defaultdict", "namespace", "settings", "object"})
"""Their items are keys and values in turn."""
LISTED = frozenset({"list", "sequence", "tuple", "deque", "set", "frozenset"})
UNKEPT = "unkept"
"""Stands for what cannot be kept. Its detail says what that was."""
EMPTY = msgspec.msgpack.encode([["map", None]])
_BROKEN_TEXT, _LUA_BYTES = 1, 2


class Frozen(NamedTuple):
    data: bytes
    whole: bool
    """False if it has an `UNKEPT` node."""


def pack(nodes: list[Node]) -> bytes:
    try:
        return msgspec.msgpack.encode(nodes)
    except UnicodeEncodeError:
        return msgspec.msgpack.encode([[_escaped(part) for part in node] for node in nodes])


def unpack(data: bytes) -> list[Node]:
    """Without what could not be kept. Raises `ValueError` if `data` is no state."""
    try:
        found = msgspec.msgpack.decode(data, ext_hook=_unescaped)
    except (RecursionError, TypeError) as error:
        raise ValueError(str(error)) from None
    nodes = _from_format_1(found) if isinstance(found, dict) else found
    if type(nodes) is not list or not nodes or not all(_is_sound(node, len(nodes)) for node in nodes):
        raise ValueError("it is not a list of nodes")
    unkept = {number for number, node in enumerate(nodes) if node[0] == UNKEPT}
    return [_without(unkept, node) for node in nodes] if unkept else nodes


def unkept_in(frozen: Frozen) -> list[BadValue]:
    """An error for each value that could not be kept, at its key."""
    if frozen.whole:
        return []
    nodes = msgspec.msgpack.decode(frozen.data, ext_hook=_unescaped)
    paths = Paths(nodes)
    return [BadValue(f"is {node[1]}", "state", *paths.to(at)) for at, node in enumerate(nodes) if node[0] == UNKEPT]


def check_size(items: int, text: int) -> None:
    if items > MAX_STATE_ITEMS:
        raise TooBig(f"has more than {MAX_STATE_ITEMS:,} items; make it smaller", "state")
    if text > MAX_TEXT_BYTES:
        raise TooBig(f"holds more than {MAX_TEXT_BYTES >> 20} MiB of text", "state")


def pairs_of(node: Node) -> Iterator[tuple[Any, Any]]:
    """A list's keys are its positions."""
    if node[0] in KEYED:
        return zip(node[2::2], node[3::2], strict=True)
    return ((Item(index), item) for index, item in enumerate(node[2:]))


class Paths:
    """The shortest way from the state to each node."""

    def __init__(self, nodes: list[Node]) -> None:
        self.parents: dict[int, tuple[int, Key]] = {0: (0, "")}
        """Each node's holder, and its key there."""
        found = [0]
        for number in found:
            for name, part in _named_parts(nodes[number]):
                if type(part) is list and part[0] not in self.parents:
                    self.parents[part[0]] = (number, name)
                    found.append(part[0])

    def to(self, number: int) -> list[Key]:
        keys = []
        while number and number in self.parents:
            number, key = self.parents[number]
            keys.append(key)
        return keys[::-1]


def _named_parts(node: Node) -> Iterator[tuple[Key, Any]]:
    yield "default_factory", node[1]
    for key, item in pairs_of(node):
        yield key if isinstance(key, str | int) else "(contents)" if key is None else "(an item)", item
        yield "(a key)", key


def _is_sound(node: Any, count: int) -> bool:
    return (
        type(node) is list
        and len(node) >= 2
        and type(node[0]) is str
        and (node[0] not in KEYED or len(node) % 2 == 0)
        and all(len(p) == 1 and type(p[0]) is int and 0 <= p[0] < count for p in node if type(p) is list)
        and dict not in map(type, node)
    )


def _without(unkept: set[int], node: Node) -> Node:
    """A list has nil in its place, so that the other items stay in theirs."""

    def is_kept(part: Any) -> bool:
        return type(part) is not list or part[0] not in unkept

    if node[0] in KEYED:
        node = [*node[:2], *chain.from_iterable(pair for pair in pairs_of(node) if all(map(is_kept, pair)))]
    elif node[0] in ("set", "frozenset"):
        node = list(filter(is_kept, node))
    return [part if is_kept(part) else None for part in node]


def _from_format_1(state: dict[Any, Any]) -> list[Node]:
    """It was one tree of maps and lists."""
    found: list[Any] = [state]
    nodes = []
    for value in found:
        if isinstance(value, dict):
            node = ["map", None, *chain.from_iterable(value.items())]
        else:
            node = ["sequence" if value and None not in value else "list", None, *value]
        for at, part in enumerate(node):
            if isinstance(part, dict | list):
                node[at] = [len(found)]
                found.append(part)
        nodes.append(node)
    return nodes


def _escaped(part: Any) -> Any:
    if type(part) is str and not part.isascii():
        return msgspec.msgpack.Ext(_BROKEN_TEXT, part.encode("utf-8", "surrogatepass"))
    return part


def _unescaped(code: int, data: memoryview) -> str:
    if code not in (_BROKEN_TEXT, _LUA_BYTES):
        raise ValueError(f"it has a value of the unknown type {code}")
    return bytes(data).decode("utf-8", "surrogatepass" if code == _BROKEN_TEXT else "surrogateescape")
