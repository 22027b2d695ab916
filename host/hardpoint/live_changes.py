"""Takes a change of mods or of state from a command, between two frames, and takes it back if a mod does not start."""

import copy
import sqlite3
import time
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec

from hardpoint.checkpoints import Checkpoints
from hardpoint.core.errors import MissionError
from hardpoint.core.kernel import Kernel
from hardpoint.core.records import ModFailed, Record
from hardpoint.mods.change import Change
from hardpoint.mods.manager import ModManager
from hardpoint.mods.permissions import Permissions
from hardpoint.mods.slot import Slot
from hardpoint.storage import copies
from hardpoint.storage.mailbox import Mailbox
from hardpoint.storage.persistence import Persistence
from hardpoint.storage.row import Row
from hardpoint.watch.edits import EditedFiles

LOOK_EVERY = 0.2


class Request(Record, frozen=True):
    """An empty one only asks how things stand."""

    mods: tuple[str, ...] = ()
    """Those in the `Change` that has been staged."""
    permitted: dict[str, Permissions] | None = None
    states: dict[str, Row] = {}  # noqa: RUF012 (msgspec copies an empty default)


class Answer(msgspec.Struct):
    problems: list[str] = []
    """If there are any, nothing has changed."""
    state_versions: dict[str, int] = {}
    statuses: dict[str, str] = {}
    copies: dict[str, int] = {}
    """By mod, the number of the copy that keeps the state which was replaced."""


class _Before(NamedTuple):
    slot: Slot
    failure: ModFailed | None
    state: Row | None


def ask_host(data_folder: Path, request: Request) -> Answer | None:
    """None if no host is running."""
    mailbox = Mailbox(data_folder)
    if not mailbox.has_host():
        return None
    return msgspec.msgpack.decode(mailbox.ask(msgspec.msgpack.encode(request)), type=Answer)


class LiveChanges:
    """All that touches the disk is asked through the door, so that a replay goes the same way and touches none."""

    def __init__(
        self,
        kernel: Kernel,
        mods: ModManager,
        edited: EditedFiles,
        persistence: Persistence,
        checkpoints: Checkpoints,
        listens: bool,
    ) -> None:
        self._kernel, self._mods, self._edited = kernel, mods, edited
        self._persistence, self._checkpoints = persistence, checkpoints
        self._data_folder = edited.mission.data_dir
        self._change = Change(edited.mission.folder)
        self._mailbox = Mailbox(self._data_folder) if listens else None
        self._inlet = kernel.door.add(kernel.host, "changes", Request, self._receive)
        self._next_look = 0.0
        self._asker: str | None = None
        self._claim: BinaryIO | None = None
        self._copies: dict[str, copies.Copy] = {}

    def look(self) -> None:
        """Between frames."""
        if not self._mailbox or self._asker or (now := time.monotonic()) < self._next_look:
            return
        self._next_look = now + LOOK_EVERY
        if letter := self._mailbox.take():
            self._asker, self._copies = letter[0], {}
            try:
                request = msgspec.msgpack.decode(letter[1], type=Request)
            except msgspec.DecodeError:
                self._send(Answer(["The host is of another version of Hardpoint. Restart it."]))
                return
            if request == Request():
                self._send(self._answer([]))
            else:
                self._kernel.door.send(self._inlet, request)

    def close(self) -> None:
        if self._mailbox:
            self._mailbox.close()

    def _receive(self, request: Request) -> None:
        touched = {*request.mods, *request.states}
        before = {slot.id: self._before(slot, slot.id in touched) for slot in self._mods.slots()}
        problems = ["The host met a fault of its own. Its log says more."]
        try:
            with self._persistence.holding_back():  # or a crash could leave an old mod with a migrated state
                problems = self._on_disk("prepare", partial(self._prepare, request, before)) or self._try(
                    request, before
                )
        finally:
            self._kernel.door.ask("host.answer", None, partial(self._conclude, request, problems), None)

    def _before(self, slot: Slot, with_state: bool) -> _Before:
        state = slot.present_row() if with_state and not slot.is_unused else None
        return _Before(copy.copy(slot), self._kernel.last_failure.get(slot.id), state)

    def _prepare(self, request: Request, before: dict[str, _Before]) -> None:
        for id in request.states:
            if row := (id in before and before[id].state) or self._persistence.get(id):
                self._copies[id] = copies.add(self._data_folder, "before-restore", id, row)
        if request.mods:
            self._claim = self._change.claim(patience=1)
            self._change.move_in()

    def _try(self, request: Request, before: dict[str, _Before]) -> list[str]:
        for id, row in request.states.items():
            if id in before:
                self._mods.slot(id).restored = row
        remove_the_rest = self._edited.reload_in_two_steps(tuple(request.states), request.permitted)
        problems = self._failures(request.mods, before)
        if request.mods and not problems:
            problems = self._on_disk("commit", partial(self._commit, request.mods, before))
        if problems:
            self._take_back(before)
            return problems
        remove_the_rest()
        for id, row in request.states.items():
            if not (id in before and self._mods.slot(id).running):
                self._persistence.replace(id, row)
            self._kernel.log(f"{id}'s state has been restored.")
        self._mods.keep_restored_states()
        return []

    def _failures(self, changed: Collection[str], before: dict[str, _Before]) -> list[str]:
        """A mod that was in trouble already is no reason to refuse a change to another."""
        was_well = {id for id, (slot, *_) in before.items() if slot.running and not slot.refused}
        was_well |= {slot.id for slot in self._mods.slots() if slot.running and slot.restored}
        return [
            failure.message
            for id, failure in self._kernel.last_failure.items()
            if (id in changed or id in was_well)
            and failure.phase != "callback"
            and not (id in before and failure is before[id].failure)
        ]

    def _commit(self, changed: Collection[str], before: dict[str, _Before]) -> None:
        """The store makes these copies by itself for a state that persists."""
        for slot in self._mods.slots():
            old = before[slot.id].state if slot.id in changed and slot.id in before else None
            if old and old.version < slot.row.version and not slot.persists:
                copies.add(self._data_folder, "before-migration", slot.id, old)
        self._change.commit()

    def _take_back(self, before: dict[str, _Before]) -> None:
        failures = self._kernel.last_failure
        for id, (earlier, failure, state) in before.items():
            slot = self._mods.slot(id)
            if slot.running and slot.running is earlier.running:
                slot.forget_attempts_since(earlier)
                failures.pop(id, None)
                failures.update({id: failure} if failure else {})
            else:
                slot.restored = state
        self._on_disk("undo", self._undo)
        self._edited.reload_in_two_steps((), None)()
        self._mods.keep_restored_states()
        self._kernel.warn(self._kernel.host, "a change was taken back, since a mod did not start with it.")

    def _undo(self) -> None:
        if self._claim:
            self._change.end()

    def _on_disk(self, name: str, work: Callable[[], None]) -> list[str]:
        def attempt() -> list[str]:
            try:
                work()
            except (OSError, sqlite3.Error, MissionError) as error:
                return [f"The host cannot make the change: {error}. Run the command as the user who runs the host."]
            return []

        return self._kernel.door.ask(f"host.{name}", list[str], attempt, [])

    def _conclude(self, request: Request, problems: list[str]) -> None:
        answer = self._answer(problems)
        if problems or not request.states:
            self._send(answer)
        else:
            self._checkpoints.hurry(large_too=True)
            self._checkpoints.when_saved(partial(self._send, answer))

    def _answer(self, problems: list[str]) -> Answer:
        versions = {slot.id: slot.row.version for slot in self._mods.slots() if not slot.is_unused}
        statuses = {each.id: str(each.status) for each in self._mods.describe()}
        return Answer(problems, versions, statuses, {id: each.number for id, each in self._copies.items()})

    def _send(self, answer: Answer) -> None:
        """Perhaps on the store's thread. What cannot be cleared up now is left to the command."""
        assert self._mailbox
        assert self._asker
        try:
            for unneeded in self._copies.values() if answer.problems else ():
                unneeded.file.unlink()
            if self._claim:
                self._change.end(states_are_saved=True)
        except OSError:
            pass
        if self._claim:
            self._claim.close()
        self._mailbox.answer(self._asker, msgspec.msgpack.encode(answer))
        self._claim = self._asker = None
