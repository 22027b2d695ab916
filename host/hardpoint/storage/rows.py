"""One mod's saved state: MessagePack, with two extensions for text that may not be valid UTF-8."""

import itertools
import marshal
import math
from collections.abc import Generator
from typing import Any, NamedTuple

import msgspec

from hardpoint.core.values.plain import MAX_DEPTH, MAX_INTEGER, MAX_STATE_ITEMS, MAX_TEXT_BYTES, copy_state

SLICE_ITEMS = 3000
_BROKEN_TEXT, _LUA_BYTES = 1, 2


class Row(NamedTuple):
    version: int
    """The highest given to `hp.migrate`."""
    data: bytes


def encode(state: dict[Any, Any]) -> bytes:
    """For state that is known to be plain."""
    try:
        return msgspec.msgpack.encode(state)
    except UnicodeEncodeError:
        return msgspec.msgpack.encode(_escaped(state))


def encode_in_slices(state: Any) -> Generator[None, None, bytes | None]:
    """Copies `state` in one C call, and checks the copy with pauses. None if it needs the careful way."""
    try:
        copy = marshal.loads(marshal.dumps(state))
    except (ValueError, RecursionError):
        return None
    pending, items, text, visited = [(copy, 1)], 0, 0, 0
    pause_at = SLICE_ITEMS
    while pending:
        container, depth = pending.pop()
        keyed = type(container) is dict
        if depth > MAX_DEPTH or not (keyed or (depth > 1 and type(container) in (list, tuple))):
            return None
        if keyed and not set(map(type, container)) <= {str, int}:
            return None
        items += len(container)
        if items > MAX_STATE_ITEMS:
            return None
        for value in itertools.chain(container, container.values()) if keyed else container:
            kind, visited = type(value), visited + 1
            if kind is str:
                text += len(value)
            elif kind is int or kind is float:
                if not (abs(value) <= MAX_INTEGER if kind is int else math.isfinite(value)):
                    return None
            elif kind is not bool and value is not None:
                pending.append((value, depth + 1))
            if visited > pause_at:
                pause_at += max(SLICE_ITEMS, visited // 8)
                yield
    return encode(copy) if text <= MAX_TEXT_BYTES else None


def decode(data: bytes) -> dict[Any, Any]:
    return copy_state(msgspec.msgpack.decode(data, ext_hook=_unescaped), dropped=[])


def _escaped(value: Any) -> Any:
    if isinstance(value, dict):
        # By hand, since an extension cannot be a dict's key: a map of 32-bit size, then its keys and items.
        parts = [msgspec.msgpack.encode(_escaped(part)) for pair in value.items() for part in pair]
        return msgspec.Raw(b"".join([b"\xdf", len(value).to_bytes(4, "big"), *parts]))
    if isinstance(value, list):
        return [_escaped(item) for item in value]
    if isinstance(value, str):
        try:
            value.encode()
        except UnicodeEncodeError:
            return msgspec.msgpack.Ext(_BROKEN_TEXT, value.encode("utf-8", "surrogatepass"))
    return value


def _unescaped(code: int, data: memoryview) -> object:
    errors = {_BROKEN_TEXT: "surrogatepass", _LUA_BYTES: "surrogateescape"}.get(code)
    return bytes(data).decode("utf-8", errors) if errors else object()
