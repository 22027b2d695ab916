"""One mod's saved state: MessagePack, with two extensions for text that may not be valid UTF-8."""

from typing import Any, NamedTuple

import msgspec

from hardpoint.core.values import copy_state

_BROKEN_TEXT, _LUA_BYTES = 1, 2


class Row(NamedTuple):
    version: int
    """The highest given to `hp.migrate`."""
    data: bytes


def encode_quickly(state: object) -> bytes | None:
    """In one C call, without a check. None if the state needs the careful way."""
    try:
        return msgspec.msgpack.encode(state) if isinstance(state, dict) else None
    except (TypeError, ValueError, OverflowError, RecursionError):
        return None


def encode(state: dict[Any, Any]) -> bytes:
    """For state that is known to be plain."""
    return encode_quickly(state) or msgspec.msgpack.encode(_escaped(state))


def decode(data: bytes) -> dict[Any, Any]:
    """Anything that the quick way let in, and is not plain, is left out here."""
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
