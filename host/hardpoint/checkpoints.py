"""Saves the mods' state and what plugins hold as of one instant, and brings a restarted host back to it."""

import math
import time
from array import array
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import msgspec

from hardpoint.core.errors import HardpointError
from hardpoint.core.kernel import Kernel
from hardpoint.core.runner import Task
from hardpoint.mods.manager import ModManager
from hardpoint.mods.slot import Slot
from hardpoint.state.memory import ModMemory, Row
from hardpoint.storage.checkpoint import Checkpoint, SavedMod, as_row, from_row
from hardpoint.storage.database import ROUND
from hardpoint.storage.persistence import Persistence

T = TypeVar("T")
REST_PER_SECOND, LONGEST_REST = 4, 0.25
"""After a checkpoint, the next one waits this many times as long as it took."""
DISK_PATIENCE_SECONDS = 5.0


class _Part(NamedTuple):
    kind: Any
    take: Callable[[bool], object]
    put_back: Task


class Checkpoints:
    """What a plugin needs to outlast a restart within a live game's round."""

    def __init__(self, kernel: Kernel, mods: ModManager, persistence: Persistence, may_resume: bool) -> None:
        self._kernel = kernel
        self._mods = mods
        self._persistence = persistence
        self.may_resume = may_resume
        """False if the admin wants a fresh start."""
        self.has_resumed = False
        self._round: str | None = None
        self._saved = b""
        self._parts: dict[str, _Part] = {}
        self._before: list[Task] = []
        self._plugin_rows: dict[str, Row] = {}
        self._waiting: list[Callable[[], None]] = []
        self._writing: list[Callable[[], None]] | None = None
        self._hurried = self._large_too = False
        self._taken_at = self._rest_until = -math.inf
        self._inlet = kernel.door.add(kernel.host, "checkpoint", bytes, self._resume)

    def include(self, kind: type[T], take: Callable[[bool], T], put_back: Callable[[T], None]) -> None:
        """While starting: keep `take(for_a_journal)` in each checkpoint. `put_back` is called while no mod runs."""
        owner = self._kernel.runner.current
        self._parts[owner.id] = _Part(kind, take, Task(owner, put_back))

    def before_each(self, f: Callable[[], object]) -> None:
        """While starting: give the plugin a last chance to `hp.save`."""
        self._before.append(Task(self._kernel.runner.current, f))

    def saved_round(self) -> str | None:
        """While starting: the round that the last run was in. It reads the disk."""
        try:
            row = self._persistence.get(ROUND)
            if not (row and self.may_resume):
                return None
            self._saved, checkpoint = from_row(row)
            return checkpoint.round
        except HardpointError as error:
            self._persistence.warn(f"a restart cannot go on from where the round was: {error}")
            return None

    def resume(self) -> None:
        """The game is still in `saved_round`. Before the next tick, all is put back and the mods start on that."""
        self._kernel.door.send(self._inlet, self._saved)

    def begin(self, round: str) -> None:
        """The game is in this round. Checkpoints are taken from now on."""
        self._round, self._saved, self._persistence.keeps_all = round, b"", True
        self.hurry()

    def hurry(self, large_too: bool = False) -> None:
        """Take one as this frame ends. A large state is as old as its last periodic save, unless `large_too`."""
        if self._persistence.active:
            self._hurried = self._persistence.leaves_to_checkpoints = True
            self._large_too |= large_too

    def when_saved(self, f: Callable[[], None]) -> None:
        """Call `f()`, on any thread, once the next checkpoint is on disk or cannot be."""
        if self._persistence.active:
            self._waiting.append(f)
        else:
            f()

    @property
    def active(self) -> bool:
        """False if nothing can be saved, as when another host has the data folder."""
        return self._persistence.active

    def _stage(self, plugin: str, row: Row) -> None:
        self._plugin_rows[plugin] = row
        self.hurry()

    def _take_if_due(self) -> None:
        if not (self._hurried or (self._round and self.active)):
            return
        now, writing = time.monotonic(), self._writing
        if writing is not None:
            if now > self._taken_at + DISK_PATIENCE_SECONDS:  # the game must not stand still with the disk
                _call_all(writing)
                _call_all(self._waiting)
        elif now >= (self._rest_until if self._hurried else self._taken_at + self._persistence.interval):
            self._take()
            self._taken_at = time.monotonic()
            self._rest_until = self._taken_at + min((self._taken_at - now) * REST_PER_SECOND, LONGEST_REST)

    def _take_last(self) -> None:
        if self._hurried or (self._round and self.active):
            self._take()

    def _take(self) -> None:
        self._kernel.runner.run_each(self._before)
        persistence, slots = self._persistence, self._mods.slots()
        persistence.copy_now(self._mods.running(), self._large_too)
        rows = self._plugin_rows | {slot.id: slot.row for slot in slots if slot.persists}
        if self._round:
            mods = {slot.id: _saved(slot, None if slot.persists else slot.row) for slot in slots if not slot.is_unused}
            rows[ROUND] = as_row(self._packed(self._round, mods, for_a_journal=False))
        self._plugin_rows, self._hurried, self._large_too = {}, False, False
        persistence.leaves_to_checkpoints = bool(self._round)
        self._writing = waiting = self._waiting
        self._waiting = []

        def written() -> None:
            self._writing = None
            _call_all(waiting)

        persistence.put_together(rows, written)

    def _for_a_journal(self) -> bytes:
        used = (slot for slot in self._mods.slots() if not slot.is_unused)
        mods = {
            slot.id: _saved(slot, slot.present_row(), slot.running.started_at if slot.running else None)
            for slot in used
        }
        return self._packed("", mods, for_a_journal=True)

    def _packed(self, round: str, mods: dict[str, SavedMod], for_a_journal: bool) -> bytes:
        """Not compressed, so that a journal can find the secrets in it."""
        parts: dict[str, bytes] = {}

        def take(id: str, part: _Part) -> None:
            parts[id] = msgspec.msgpack.encode(part.take(for_a_journal))

        for id, part in self._parts.items():
            self._kernel.runner.isolated(part.put_back.owner, take)(id, part)
        clock, is_whole = self._kernel.clock, len(parts) == len(self._parts)
        return msgspec.msgpack.encode(Checkpoint(round * is_whole, clock.ticks, clock.tick_rate, mods, parts))

    def _resume(self, data: bytes) -> None:
        kernel, saved, self.has_resumed = self._kernel, _decoded(data, Checkpoint), True
        self._mods.stop_all("it is to go on from where the last run left this round")
        kernel.settle()
        self._mods.forget_this_run()
        self._persistence.earlier.rewind()
        kernel.skip_to(round(saved.ticks / saved.tick_rate * kernel.clock.tick_rate))
        for id, (kind, _, put_back) in self._parts.items():
            if id in saved.parts:
                task = Task(put_back.owner, lambda data, f=put_back.function, kind=kind: f(_decoded(data, kind)))
                kernel.runner.run_each([task], saved.parts[id])
        for id, mod in saved.mods.items():
            memory = ModMemory.new(0, id)
            memory.random.setstate((3, tuple(array("I", mod.random)), None))
            if mod.state:
                memory = ModMemory(memory.random, mod.state.data, mod.state.version, fresh=False)
            self._mods.resume(id, memory, mod.started_at)
        if saved.round:
            kernel.log("going on from where the last run left this round.")
        self._mods.update_again()


def _saved(slot: Slot, state: Row | None, started_at: float | None = None) -> SavedMod:
    generator = slot.running.random if slot.running else slot.memory.random
    return SavedMod(array("I", generator.getstate()[1]).tobytes(), state, started_at)


def _decoded(data: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(data, type=kind)


def _call_all(waiting: list[Callable[[], None]]) -> None:
    """Each once, though two threads may be at it."""
    while True:
        try:
            f = waiting.pop(0)
        except IndexError:
            return
        f()
