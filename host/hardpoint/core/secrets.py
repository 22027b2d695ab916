"""Replaces each secret with its stand-in, in whatever is about to leave the host."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

import msgspec

T = TypeVar("T")
SHORTEST = 4
"""A shorter secret could be any part of any text."""
SHORTEST_WITHIN = 6
"""A shorter one, or a number, is found only as a whole word of text: not within a word, a key or bytes."""
SHORTEST_BEGINNING = 8
"""Of a secret that a message has cut short."""
_CUT = "..."
_NUMBER = re.compile(r"[1-9][0-9]{5,17} [12]+")
_INT_64 = b"\xd3"
"""How Lua's state has a large whole number."""
_packed = msgspec.msgpack.encode


class _Table(NamedTuple):
    stand_ins: dict[str, str]
    numbers: dict[int, int]
    beginnings: list[bytes]
    in_text: re.Pattern[str]
    anywhere: list[tuple[bytes, bytes]]


class Secrets:
    """One thread may add while another hides."""

    def __init__(self) -> None:
        self._table = _table({})

    def add(self, stand_ins: Mapping[str, str]) -> None:
        """A stand-in has as many bytes as its secret, so MessagePack and JSON stay valid."""
        known = dict(self._table.stand_ins)
        for secret, stand_in in stand_ins.items():
            if len(secret) >= SHORTEST:
                escapes = {json.dumps(secret)[1:-1], json.dumps(secret, ensure_ascii=False)[1:-1]}
                known |= {each: "x" * len(_bytes(each)) for each in (*escapes, quote(_bytes(secret), safe=""))}
                known[secret] = stand_in
        if known != self._table.stand_ins:
            self._table = _table(known)

    def hide(self, value: T) -> T:
        """Text, bytes, or data or a record that holds them. With no secret in it, `value` itself."""
        table = self._table
        if not table.beginnings:
            return value
        try:
            packed = value if isinstance(value, bytes) else msgspec.msgpack.encode(value, enc_hook=str)
        except (UnicodeEncodeError, OverflowError, TypeError):
            packed = table.beginnings[0]
        hidden: T = _hidden(value, table) if any(each in packed for each in table.beginnings) else value
        return hidden


def _table(stand_ins: dict[str, str]) -> _Table:
    secrets = sorted(stand_ins, key=len, reverse=True)
    distinct = [each for each in secrets if len(each) >= (2 * SHORTEST_WITHIN if each.isdigit() else SHORTEST_WITHIN)]
    words = [rf"(?<!\w)(?<!\d\.){re.escape(each)}(?!\w|\.\d)" for each in secrets if each not in distinct]
    numbers = {int(each): int(stand_ins[each]) for each in secrets if _NUMBER.fullmatch(each + " " + stand_ins[each])}
    # In MessagePack, such as saved state, even a short one can be told from other bytes.
    packed = [(_packed(each), _packed(stand_ins[each])) for each in secrets if each not in distinct]
    for number, stand_in in numbers.items():
        for head, size in {(_packed(number)[:1], len(_packed(number)) - 1), (_INT_64, 8)}:
            packed.append((head + number.to_bytes(size), head + stand_in.to_bytes(size)))
    return _Table(
        stand_ins,
        numbers,
        list({*(_bytes(each[:SHORTEST_BEGINNING]) for each in secrets), *(each for each, _ in packed)}),
        re.compile("|".join([*map(re.escape, distinct), *words])),
        [(_bytes(each), _bytes(stand_ins[each])) for each in distinct] + packed,
    )


def _hidden(value: Any, table: _Table) -> Any:
    if isinstance(value, str):
        text = table.in_text.sub(lambda found: table.stand_ins[found[0]], value)
        return _CUT.join(_without_beginning(part, table) for part in text.split(_CUT)) if _CUT in text else text
    if type(value) is int:
        return table.numbers.get(value, value)
    if isinstance(value, bytes):
        for secret, stand_in in table.anywhere:
            value = value.replace(secret, stand_in)
        return value
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.asdict(value)
        return msgspec.structs.replace(value, **{name: _hidden(each, table) for name, each in fields.items()})
    if isinstance(value, dict):
        return {_hidden_key(key, table): _hidden(each, table) for key, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return getattr(value, "_make", type(value))([_hidden(each, table) for each in value])
    return value


def _hidden_key(key: object, table: _Table) -> object:
    return _hidden(_bytes(key), table).decode(errors="surrogatepass") if isinstance(key, str) else key


def _without_beginning(text: str, table: _Table) -> str:
    for secret, stand_in in table.stand_ins.items():
        at = text.rfind(secret[:SHORTEST_BEGINNING])
        if at >= 0 and secret.startswith(text[at:]):
            return text[:at] + stand_in[: len(text) - at]
    return text


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
