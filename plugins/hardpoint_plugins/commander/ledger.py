"""A bounded map of which every copy settles on the same entries, in whatever order they came."""

import hashlib
import heapq
from collections import deque
from collections.abc import Iterable
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import replace

BUCKETS = 64
MOST_VALUE_BYTES = 8192
Key = Annotated[tuple[Annotated[str, Meta(max_length=1000)], ...], Meta(min_length=1, max_length=2)]
Count = Annotated[int, Meta(ge=0, le=2**60)]
Stamp = Annotated[int, Meta(ge=-(2**60), le=2**60)]
"""Microseconds on the clock that the copies share."""


class LedgerEntry(msgspec.Struct, array_like=True, frozen=True):
    key: Key
    rank: Count
    """The higher rank wins, and within a rank the later stamp."""
    stamp: Stamp
    value: Annotated[bytes, Meta(max_length=MOST_VALUE_BYTES)]
    """Empty for a deletion, which is kept so that an older copy cannot bring the value back."""

    def beats(self, other: "LedgerEntry | None") -> bool:
        return other is None or (self.rank, self.stamp, self.value) > (other.rank, other.stamp, other.value)


def _hash(part: object) -> int:
    return int.from_bytes(hashlib.blake2b(msgspec.msgpack.encode(part), digest_size=7).digest())


def _worth(entry: LedgerEntry) -> tuple[bool, int, Key]:
    return bool(entry.value), entry.stamp, entry.key


class Ledger:
    def __init__(self, capacity: int, entries: Iterable[LedgerEntry] = ()) -> None:
        self.capacity = capacity
        self.entries: dict[Key, LedgerEntry] = {}
        self.buckets: list[dict[Key, LedgerEntry]] = [{} for _ in range(BUCKETS)]
        self.hashes = [0] * BUCKETS
        self.digest = 0
        self.past_digests: deque[int] = deque(maxlen=64)
        self._least_first: list[tuple[bool, int, Key]] = []
        for entry in entries:
            self.put(entry)

    def put(self, entry: LedgerEntry) -> LedgerEntry | None:
        """Gives the entry that had to make room, if any: the oldest deletion, or else the oldest value."""
        self.past_digests.append(self.digest)
        if old := self.entries.get(entry.key):
            self._toggle(old)
        self._toggle(entry)
        heapq.heappush(self._least_first, _worth(entry))
        if len(self._least_first) > 2 * len(self.entries) + 100:
            self._least_first = sorted(map(_worth, self.entries.values()))
        while len(self.entries) > self.capacity:
            worth = heapq.heappop(self._least_first)
            if (least := self.entries.get(worth[2])) and _worth(least) == worth:
                self._toggle(least)
                return least
        return None

    def shifted(self, by: int) -> "Ledger":
        return Ledger(self.capacity, [replace(entry, stamp=entry.stamp + by) for entry in self.entries.values()])

    def _toggle(self, entry: LedgerEntry) -> None:
        """Add the entry, or take it out if it is there."""
        index, hashed = _hash(entry.key) % BUCKETS, _hash(entry)
        self.hashes[index] ^= hashed
        self.digest ^= hashed
        if self.entries.pop(entry.key, None):
            del self.buckets[index][entry.key]
        else:
            self.entries[entry.key] = self.buckets[index][entry.key] = entry
