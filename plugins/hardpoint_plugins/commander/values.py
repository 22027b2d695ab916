"""The values that the commander writes and every peer reads."""

import math
from collections import Counter
from functools import partial
from typing import Any

import msgspec

from hardpoint import Event, HardpointError, PluginHandle
from hardpoint_plugins.commander.ledger import MOST_VALUE_BYTES, Key, LedgerEntry
from hardpoint_plugins.commander.replica import ValueReplica
from hardpoint_plugins.net import Network

TOPIC = "values"
MOST_KEYS, MOST_BYTES = 1000, 128 * 1024
MOST_WRITES_PER_SECOND, MOST_BYTES_PER_SECOND = 1000, 256 * 1024
CAPACITY = 10_000
"""Room for deletions, and for what both sides of a split wrote."""


class SharedValueChanged(Event, frozen=True):
    """A value from `commander.set` changed on this host. Every mod hears it, so check `mod`."""

    key: str
    value: Any
    """Nothing, if it was deleted."""
    mod: str
    """Whose key it is."""


def _decode(data: bytes) -> Any:
    return msgspec.msgpack.decode(data) if data else None


def _is_plain(value: object) -> bool:
    if isinstance(value, dict):
        return all(type(key) in (str, int) and _is_plain(item) for key, item in value.items())
    if isinstance(value, list):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, str) or (isinstance(value, int | float) and math.isfinite(value))


def _check(entry: LedgerEntry) -> None:
    if len(entry.key) != 2 or entry.rank or not _is_plain(_decode(entry.value)):
        raise ValueError("not a shared value")


class SharedValues:
    def __init__(self, hp: PluginHandle, network: Network) -> None:
        self.replica = ValueReplica(hp, network, TOPIC, CAPACITY, _check, self._changed)
        self._hp, self._network = hp, network
        self._held: dict[Key, bytes] = {}
        """What a mod has written in a start that may yet fail."""
        self._keys: Counter[str] = Counter()
        self._bytes: Counter[str] = Counter()
        self._second = 0
        self._writes: Counter[str] = Counter()
        self._written: Counter[str] = Counter()

    def get(self, mod: str, key: str) -> Any:
        return _decode(self._read((mod, key)))

    def set(self, mod: str, key: str, value: Any, commands: bool) -> bool:
        try:
            data = b"" if value is None else msgspec.msgpack.encode(value)
        except TypeError:
            raise HardpointError(f"the shared value '{key}' cannot hold a function; give plain data.") from None
        if len(data) > MOST_VALUE_BYTES:
            raise HardpointError(
                f"a shared value holds at most {MOST_VALUE_BYTES:,} bytes, and '{key}' has {len(data):,}; split it up."
            )
        if not commands or TOPIC in self._network.catching_up:
            return False
        old = self._read((mod, key))
        self._check_room(mod, key, old, data)
        self._spend(mod, len(data))
        self._count(mod, old, data)
        self._held[mod, key] = data
        self._hp.if_start_fails(partial(self._release, (mod, key)))
        self._hp.defer(partial(self._commit, (mod, key)))
        return True

    def _read(self, key: Key) -> bytes:
        if key in self._held:
            return self._held[key]
        entry = self.replica.get(key)
        return entry.value if entry else b""

    def _release(self, key: Key) -> bytes | None:
        if (data := self._held.pop(key, None)) is not None:
            self._count(key[0], data, self._read(key))
        return data

    def _commit(self, key: Key) -> None:
        if (data := self._release(key)) is not None:
            self.replica.write(key, data)

    def _check_room(self, mod: str, key: str, old: bytes, new: bytes) -> None:
        too_many = new and not old and self._keys[mod] >= MOST_KEYS
        if too_many or (len(new) > len(old) and self._bytes[mod] + len(new) - len(old) > MOST_BYTES):
            raise HardpointError(
                f"there is no room for '{key}': a mod shares at most {MOST_KEYS:,} values, of {MOST_BYTES >> 10} KiB "
                "in all. Delete some, by setting them to nil or None."
            )

    def _spend(self, mod: str, size: int) -> None:
        if (second := int(self._hp.now())) != self._second:
            self._second, self._writes, self._written = second, Counter(), Counter()
        if self._writes[mod] >= MOST_WRITES_PER_SECOND or self._written[mod] + size > MOST_BYTES_PER_SECOND:
            raise HardpointError(
                f"a mod may set shared values {MOST_WRITES_PER_SECOND:,} times and {MOST_BYTES_PER_SECOND >> 10} KiB "
                "a second; set them less often."
            )
        self._writes[mod] += 1
        self._written[mod] += size
        self._hp.if_start_fails(partial(self._writes.subtract, {mod: 1}))
        self._hp.if_start_fails(partial(self._written.subtract, {mod: size}))

    def _count(self, mod: str, old: bytes, new: bytes) -> None:
        self._keys[mod] += bool(new) - bool(old)
        self._bytes[mod] += len(new) - len(old)

    def _changed(self, key: Key, old: LedgerEntry | None, new: LedgerEntry | None) -> None:
        before, after = old.value if old else b"", new.value if new else b""
        if before != after:
            self._count(key[0], before, after)
            self._hp.emit(SharedValueChanged(key[1], _decode(after), key[0]))
