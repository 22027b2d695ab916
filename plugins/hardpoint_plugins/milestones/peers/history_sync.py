"""Sends other peers the occurrences that they lack, and the commander's memory."""

import math
from collections import deque
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta

from hardpoint import PluginHandle
from hardpoint_plugins.milestones.entries.events import shortened
from hardpoint_plugins.milestones.history import Batch, Count, Stamp
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.saving.memory import Memories, StoryMemory
from hardpoint_plugins.milestones.timeline import Timeline
from hardpoint_plugins.net import Arrival, Network

T = TypeVar("T")
NEWS_LASTS = 0.45
MEMORY_PATIENCE = 5.0
"""How long a peer that has missed forgotten occurrences waits for the counters, before it decides anything."""
MOST_BYTES, MOST_HELD, MOST_HAPPENED = 50_000, 1_800, 1_400
"""So that each message fits in a packet."""
Digest = Annotated[bytes, Meta(max_length=16)]


class _Batches(msgspec.Struct, array_like=True):
    round: Count
    batches: list[Batch]


class _MemoryAt(msgspec.Struct, array_like=True):
    round: Count
    digest: Digest
    last_timed: str | None
    memory: StoryMemory


class HistorySync:
    """`Sharing` says when to send."""

    def __init__(
        self, hp: PluginHandle, network: Network, timeline: Timeline, progress: Progress, memories: Memories
    ) -> None:
        self._hp, self._timeline, self._progress, self._memories = hp, timeline, progress, memories
        self._lacks_memory_until = -math.inf
        self._news: deque[tuple[float, int, int]] = deque()
        self._wanted: dict[int, int] = {}
        """By key, how many the peer that has fewest has."""
        self._heard_batches: list[_Batches] = []
        self._heard_memories: list[tuple[int, _MemoryAt]] = []
        self._batches_out: list[_Batches] = []
        self._memory_out: list[_MemoryAt] = []
        self._network = network
        if not network.alone:
            progress.on_decided = lambda key, n: self._news.append((hp.now(), key, n))

    def add_topics(self) -> None:
        """After the topic that calls `prepare`."""
        add = self._network.add_topic
        add(
            "milestone times",
            _Batches,
            lambda each, _: self._heard_batches.append(each),
            lambda: _emptied(self._batches_out),
        )
        add("milestone memory", _MemoryAt, self._hear_memory, lambda: _emptied(self._memory_out))

    def take_in(self, round: int) -> None:
        """The occurrences of that round. They wait to be cleared."""
        history, heard = self._timeline.history, self._heard_batches
        self._heard_batches = [each for each in heard if each.round != round]
        history.merge(batch for each in heard if each.round == round for batch in each.batches)
        if history.has_gap:
            history.has_gap, self._lacks_memory_until = False, self._hp.now() + MEMORY_PATIENCE

    def compare(self, stamps: list[Stamp]) -> bool:
        """Note what that peer lacks. True if this one lacks nothing of that peer's."""
        history, theirs = self._timeline.history, {each.key: each for each in stamps}
        for mine in history.stamps():
            other = theirs.get(mine.key)
            count = (other.count or 1) if other else 0
            if other and count == mine.count and mine.at < other.at:
                count -= 1
            if count < mine.count:
                self._wanted[mine.key] = min(count, self._wanted.get(mine.key, count))
        return all(history.count(each.key) >= each.count for each in stamps)

    @property
    def is_ready(self) -> bool:
        """Whether this peer has all that it needs to judge."""
        return self._progress.caught_up and self._lacks_memory_until <= self._hp.now()

    def adopt_memory(self, judge: int) -> None:
        """After the tick, when this host has done what it was told of."""
        self._heard_batches.clear()
        progress = self._progress
        for peer, heard in _emptied(self._heard_memories):
            is_level = (heard.round, heard.digest, heard.last_timed) == self._place() and progress.has_all_done
            if is_level and (peer == judge or not self.is_ready):
                self._memories.adopt(heard.memory)
                self._lacks_memory_until = -math.inf

    @property
    def has_memory_to_adopt(self) -> bool:
        return bool(self._heard_memories)

    def prepare(self, is_needed: bool) -> None:
        """For the end of this frame. Only the commander sends its memory unless some peer may need it."""
        progress, now = self._progress, self._hp.now()
        while self._news and self._news[0][0] <= now - NEWS_LASTS:
            self._news.popleft()
        wanted, self._wanted = self._wanted, {}
        if wanted:
            progress.actions.last_changes.drop_faded()
        for _, key, n in self._news:
            wanted[key] = min(n - 1, wanted.get(key, n))
        self._batches_out = [_Batches(progress.round, self._as_many_as_fit(wanted))] if wanted else []
        has_one = self.is_ready and progress.has_all_done
        if has_one and self._timeline.needs_memory and (is_needed or progress.decides):
            self._memory_out = [_MemoryAt(*self._place(), self._memory_that_fits())]

    def _memory_that_fits(self) -> StoryMemory:
        memory, waits = self._memories.take(), self._progress.judge.watcher.waits.values()
        in_braces = {name for wait in waits for name in wait.in_braces}
        memory.held = dict(list(memory.held.items())[:MOST_HELD])
        memory.happened = {
            key: shortened({name: fields[name] for name in in_braces & fields.keys()}, in_braces)
            for key, fields in list(memory.happened.items())[:MOST_HAPPENED]
        }
        if len(msgspec.msgpack.encode(memory)) > MOST_BYTES:
            memory.happened = {key: {} for key in memory.happened}
        return memory

    def _as_many_as_fit(self, wanted: dict[int, int]) -> list[Batch]:
        batches, size = [], 0
        for key, after in wanted.items():
            batches.append(batch := self._timeline.history.batch(key, after))
            for index, occurrence in enumerate(batch.occurrences):
                if (size := size + 20 + len(msgspec.msgpack.encode(occurrence))) > MOST_BYTES:
                    del batch.occurrences[index:]
                    return batches
        return batches

    def _place(self) -> tuple[int, bytes, str | None]:
        last = self._timeline.last_timed()
        return self._progress.round, self._timeline.history.digest(), last[1].name if last else None

    def _hear_memory(self, heard: _MemoryAt, arrival: Arrival) -> None:
        if not arrival.late:  # or it would undo a newer one
            self._heard_memories.append((arrival.peer, heard))


def _emptied(items: list[T]) -> list[T]:
    taken = items.copy()
    items.clear()
    return taken
