"""Keeps a ledger in step with the other peers' copies.

A write is sent once, and after that only a digest is repeated. A peer that hears a strange digest asks, by sending
a hash for each bucket, and the others send the buckets that differ.
An empty ledger speaks only to a newcomer, so that they share a clock before any split.

Stamps come from a clock that follows the fastest peer's and never restarts, so the two sides of a split can compare
theirs. Hosts that have never met have clocks of different origins: the younger shifts its stamps as it adopts the
older clock, so that each write keeps its age.
"""

import math
import os
from collections.abc import Callable
from typing import Annotated

import msgspec
from msgspec import Meta

from hardpoint import PluginHandle
from hardpoint_plugins.commander.ledger import BUCKETS, Count, Key, Ledger, LedgerEntry, Stamp
from hardpoint_plugins.net import Arrival, Network

REPEAT_SECONDS, HURRIED_SECONDS = 1.0, 0.099
NEWS_LASTS = 0.45
LONGEST_CATCH_UP = 10.0
REPAIR_BYTES, MESSAGE_BYTES = 64_000, 16_000
SECOND = 1_000_000


class Sync(msgspec.Struct, array_like=True):
    origin: Annotated[bytes, Meta(max_length=16)]
    time: Annotated[int, Meta(ge=0, le=2**59)]
    forgotten_until: Stamp | None
    entries: list[LedgerEntry]
    digest: Count | None = None
    hashes: Annotated[list[Count], Meta(min_length=BUCKETS, max_length=BUCKETS)] | None = None


def _size(entry: LedgerEntry) -> int:
    return len(msgspec.msgpack.encode(entry))


class ValueReplica:
    def __init__(
        self,
        hp: PluginHandle,
        network: Network,
        topic: str,
        capacity: int,
        check: Callable[[LedgerEntry], object],
        changed: Callable[[Key, LedgerEntry | None, LedgerEntry | None], None],
    ) -> None:
        """`check` raises a `ValueError` for a peer's bad entry. `changed` gets the key, the old entry and the new."""
        self._hp, self._network, self._topic = hp, network, topic
        self._check, self._changed = check, changed
        self._ledger = Ledger(capacity)
        self._origin, self._ahead = hp.ask(f"origin of {topic}", bytes, lambda: os.urandom(6), b""), 0
        self._forgotten_until: int | None = None
        self._unsent: dict[Key, None] = {}
        self._wanted: dict[int, None] = {}
        """The buckets that peers have asked for, the longest waiting first."""
        self._differing: dict[int, float] = {}
        self._awaited: dict[int, float] = {}
        """The peers whose entries this newcomer may still lack, and until when it waits for each."""
        self._matched: set[int] = set()
        self._sent_at = self._news_at = self._repaired_at = -math.inf
        network.add_topic(topic, Sync, self._receive, self._collect)

    def get(self, key: Key) -> LedgerEntry | None:
        return self._ledger.entries.get(key)

    def write(self, key: Key, value: bytes, rank: int = 0) -> None:
        old = self.get(key)
        after = (old.stamp if old else self._forgotten_until) or 0
        if self._merge(LedgerEntry(key, rank, max(self._time(), after + 1), value)) and not self._network.alone:
            self._unsent[key], self._news_at = None, self._hp.now()

    def forget_all(self) -> None:
        """On every peer, since the others would otherwise send it all back."""
        self._forget_until(max([self._time(), *(entry.stamp for entry in self._ledger.entries.values())]))
        self._news_at = self._hp.now()

    def tick(self) -> None:
        network, now = self._network, self._hp.now()
        if self._awaited:
            self._awaited = {peer: end for peer, end in self._awaited.items() if now < end and peer in network.peers}
        if self._awaited or (network.listening and network.peers and not self._matched):
            network.catching_up.add(self._topic)
        else:
            network.catching_up.discard(self._topic)

    def _time(self) -> int:
        return round(self._hp.now() * SECOND) + self._ahead

    def _merge(self, entry: LedgerEntry) -> bool:
        old = self.get(entry.key)
        if not entry.beats(old) or self._is_forgotten(entry.stamp):
            return False
        evicted = self._ledger.put(entry)
        if old is None or (old.rank, old.value) != (entry.rank, entry.value):
            self._changed(entry.key, old, entry)
        if evicted:
            self._changed(evicted.key, evicted, None)
        return True

    def _is_forgotten(self, stamp: int) -> bool:
        return self._forgotten_until is not None and stamp <= self._forgotten_until

    def _forget_until(self, stamp: int) -> None:
        self._forgotten_until, entries = stamp, self._ledger.entries.values()
        self._ledger = Ledger(self._ledger.capacity, [entry for entry in entries if entry.stamp > stamp])
        for entry in entries:
            if entry.stamp <= stamp:
                self._changed(entry.key, entry, None)

    def _receive(self, sync: Sync, arrival: Arrival) -> None:
        for entry in sync.entries:
            self._check(entry)
        peer, now, gap = arrival.peer, self._hp.now(), sync.time - self._time()
        strangers = sync.origin != self._origin and abs(gap) > SECOND
        if strangers and gap < 0:  # it must first adopt this clock
            self._differing[peer] = now
            return
        if strangers:
            self._ledger = self._ledger.shifted(gap)
            if self._forgotten_until is not None:
                self._forgotten_until += gap
        if strangers or (self._network.listening and peer not in self._matched):
            self._awaited.setdefault(peer, now + LONGEST_CATCH_UP)
        self._origin = sync.origin if strangers else min(self._origin, sync.origin)
        self._ahead += max(gap, 0)
        if sync.forgotten_until is not None and not self._is_forgotten(sync.forgotten_until):
            self._forget_until(sync.forgotten_until)
        for entry in sync.entries:
            self._merge(entry)
        if sync.digest is not None:
            self._compare(peer, sync)

    def _compare(self, peer: int, sync: Sync) -> None:
        ledger = self._ledger
        # A peer at a digest that this one has had is only behind, and will ask if it stays so.
        if sync.digest == ledger.digest or sync.digest in ledger.past_digests:
            self._differing.pop(peer, None)
            self._awaited.pop(peer, None)
            self._matched.add(peer)
        else:
            self._differing[peer] = self._hp.now()
        for index, hashed in enumerate(sync.hashes or ()):
            if hashed != ledger.hashes[index]:
                self._wanted[index] = None

    def _collect(self) -> list[Sync]:
        now, ledger = self._hp.now(), self._ledger
        hurried = now - self._news_at < NEWS_LASTS
        welcoming = self._network.greeted and not self._network.listening
        if not (ledger.entries or self._differing or hurried or welcoming):
            return []
        self._differing = {peer: at for peer, at in self._differing.items() if now - at < REPEAT_SECONDS}
        entries = [ledger.entries[key] for key in self._unsent if key in ledger.entries] + self._repairs(now)
        self._unsent.clear()
        usual = HURRIED_SECONDS if hurried or self._differing else REPEAT_SECONDS
        due = now - self._sent_at >= self._network.repeat_interval(usual)
        if not (entries or due):
            return []
        messages, room = [self._message()], MESSAGE_BYTES
        for entry in entries:
            if room < 0:
                messages.append(self._message())
                room = MESSAGE_BYTES
            messages[-1].entries.append(entry)
            room -= _size(entry)
        messages[-1].digest = ledger.digest
        if due:
            self._sent_at, messages[-1].hashes = now, ledger.hashes if self._differing else None
        return messages

    def _message(self) -> Sync:
        return Sync(self._origin, self._time(), self._forgotten_until, [])

    def _repairs(self, now: float) -> list[LedgerEntry]:
        entries: list[LedgerEntry] = []
        if self._wanted and now - self._repaired_at >= HURRIED_SECONDS:
            self._repaired_at, room = now, REPAIR_BYTES
            while self._wanted and room > 0:
                del self._wanted[index := next(iter(self._wanted))]
                bucket = self._ledger.buckets[index].values()
                entries += bucket
                room -= sum(map(_size, bucket))
        return entries
