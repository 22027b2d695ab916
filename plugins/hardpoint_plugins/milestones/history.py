"""Each time that a milestone happened, as the commander decided it. Peers merge theirs, and the earlier time wins."""

import hashlib
import heapq
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated

import msgspec
from msgspec import Meta

from hardpoint_plugins.milestones.records import Fields

MOST_STAMPS = 3_000
"""They must fit in one packet. Only reloads that rename entries can bring more."""
RECENT_TIMES, RECENT_SECONDS = 100, 30.0
NO_LUCK = -1
Time = Annotated[float, Meta(ge=0, le=1e9)]
Count = Annotated[int, Meta(ge=0, le=2**48)]
Trace = tuple[str, str]
"""An action, and the name of what it changed."""


class Occurrence(msgspec.Struct, array_like=True):
    n: Annotated[int, Meta(ge=1, le=2**48)]
    at: Time
    due: Time
    """`at` waits for a tick, so `every` counts from this."""
    serial: Count = 0
    """Orders those of one instant."""
    draw: Annotated[int, Meta(ge=NO_LUCK)] = 0
    """Which of its `one_of`, from 1."""
    fields: Fields = {}
    traces: list[Trace] = []
    """What it did that still shows in the world."""


class Stamp(msgspec.Struct, array_like=True):
    """A milestone's latest occurrence. With no `count`, it happened once, and there is no more to know."""

    key: Count
    at: Time
    count: Count = 0


class Batch(msgspec.Struct, array_like=True):
    """The occurrences that come after the number `after`. A gap among them has been forgotten."""

    key: Count
    after: Count
    occurrences: list[Occurrence]


class StoryHistory:
    """Each is kept under a hash of its milestone's name, whether or not this peer's tables have that name."""

    def __init__(self) -> None:
        self.has_gap = False
        """Some were forgotten before this peer had them."""
        self.growth = 0
        self._kept: dict[int, list[Occurrence]] = {}
        self._grown: set[int] = set()
        self._cleared: dict[int, int] = {}
        """How many may be done: this peer has all that came before those."""
        self._uncleared: set[int] = set()
        self._serial = 0
        self._digest: bytes | None = None

    def of(self, name: str) -> list[Occurrence]:
        return self._kept.get(key_of(name), [])

    def count(self, key: int) -> int:
        return self._kept[key][-1].n if key in self._kept else 0

    def add(self, name: str, occurrence: Occurrence) -> None:
        occurrence.serial, key = self._serial + 1, key_of(name)
        self._put(key, occurrence)
        self._cleared[key] = occurrence.n
        self._uncleared.discard(key)

    def copy(self, name: str, new_name: str) -> None:
        if kept := self.of(name):
            key = key_of(new_name)
            self._kept[key], self._cleared[key], self._digest = kept.copy(), kept[-1].n, None

    def merge(self, batches: Iterable[Batch]) -> None:
        for batch in batches:
            for occurrence in batch.occurrences if batch.after <= self.count(batch.key) else ():
                self._put(batch.key, occurrence)

    def merge_stamps(self, stamps: Iterable[Stamp]) -> None:
        whole = (each for each in stamps if not each.count)
        self.merge(Batch(each.key, 0, [Occurrence(1, each.at, each.at, self._serial + 1)]) for each in whole)

    def clear_up_to(self, stamps: list[Stamp]) -> bool:
        """Let those be done. True if that is more than before."""
        counts = {each.key: each.count or 1 for each in stamps}
        more = {key: count for key, count in counts.items() if count > self._cleared.get(key, 0)}
        self._cleared |= more
        self._uncleared = {key for key in self._uncleared if self.count(key) > self._cleared.get(key, 0)}
        return bool(more)

    def drop_uncleared(self) -> None:
        for key in self._uncleared & self._kept.keys():
            self._kept[key] = [each for each in self._kept[key] if each.n <= self._cleared.get(key, 0)]
            if not self._kept[key]:
                del self._kept[key]
        self._uncleared, self._digest = set(), None

    def to_do(self, done: dict[str, int]) -> Iterator[tuple[Occurrence, str]]:
        """For those names, in the order that they happened."""
        lists = [
            [(each, name) for each in self._kept[key] if count < each.n <= self._cleared[key]]
            for name, count in done.items()
            if self._cleared.get(key := key_of(name), 0) > count and key in self._kept
        ]
        return heapq.merge(*lists, key=lambda pair: (pair[0].at, pair[0].serial))

    @property
    def is_all_cleared(self) -> bool:
        return not self._uncleared

    def forget_old(self, time: float, done: Callable[[int], int | None]) -> None:
        """The first stays, the recent, and those with traces. `done` gives None for a key that no table has."""
        for key in self._grown & self._kept.keys():
            kept, count = self._kept[key], done(key)
            kept[1:-RECENT_TIMES] = [
                each
                for each in kept[1:-RECENT_TIMES]
                if each.at > time - RECENT_SECONDS or (count is not None and (each.traces or each.n > count))
            ]
        self._grown, self.growth = set(), 0

    def start_again(self) -> None:
        self._kept, self._cleared, self._uncleared, self._digest, self.has_gap = {}, {}, set(), None, False

    def stamps(self) -> list[Stamp]:
        return [Stamp(key, kept[-1].at, kept[-1].n) for key, kept in self._kept.items()]

    def batch(self, key: int, after: int = 0) -> Batch:
        return Batch(key, after, [each for each in self._kept.get(key, ()) if each.n > after])

    def batches(self) -> list[Batch]:
        return [Batch(key, 0, kept) for key, kept in self._kept.items()]

    def digest(self) -> bytes:
        if self._digest is None:
            latest = sorted((each.key, each.at, *[each.count] * (each.count > 1)) for each in self.stamps())
            self._digest = hashlib.blake2s(msgspec.msgpack.encode(latest), digest_size=4).digest()
        return self._digest

    def _put(self, key: int, occurrence: Occurrence) -> None:
        count, kept = self.count(key), self._kept.setdefault(key, [])
        if occurrence.n > count:
            self.has_gap |= occurrence.n > count + 1
            kept.append(occurrence)
            self._grown.add(key)
            self._uncleared.add(key)
            self.growth += 1
        elif occurrence.n == count and occurrence.at < kept[-1].at:
            occurrence.traces, kept[-1] = kept[-1].traces, occurrence
        else:
            return
        self._serial, self._digest = max(self._serial, occurrence.serial), None
        if len(self._kept) > MOST_STAMPS:
            del self._kept[min(self._kept, key=lambda key: self._kept[key][-1].at)]


def key_of(name: str) -> int:
    """Small enough to be plain data."""
    return int.from_bytes(hashlib.blake2s(name.encode(), digest_size=6).digest())
