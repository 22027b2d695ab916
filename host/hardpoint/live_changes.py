"""Takes a change of mods or of state from a command, between two frames, and takes it back if a mod does not start."""

import sqlite3
import time
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

import msgspec

from hardpoint.checkpoints import Checkpoints
from hardpoint.core.errors import MissionError
from hardpoint.core.kernel import Kernel
from hardpoint.mods.change import Change
from hardpoint.mods.change_request import ChangeAnswer, ChangeRequest
from hardpoint.mods.joint_reload import JointReload
from hardpoint.mods.manager import ModManager
from hardpoint.state.memory import NO_STATE
from hardpoint.storage import copies
from hardpoint.storage.mailbox import Mailbox
from hardpoint.storage.persistence import Persistence
from hardpoint.watch.edits import EditedFiles

LOOK_EVERY = 0.2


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
        self._inlet = kernel.door.add(kernel.host, "changes", ChangeRequest, self._receive)
        self._began, self._next_look = time.time(), 0.0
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
                request = msgspec.msgpack.decode(letter[1], type=ChangeRequest)
            except msgspec.DecodeError:
                self._send(ChangeAnswer(["The host is of another version of Hardpoint. Restart it."]))
                return
            if request == ChangeRequest():
                self._conclude([])
            else:
                self._kernel.door.send(self._inlet, request)

    def close(self) -> None:
        if self._mailbox:
            self._mailbox.close()

    def _receive(self, request: ChangeRequest) -> None:
        problems = ["The host met a fault of its own. Its log says more."]
        try:
            # Saves are held back, or a crash could leave an old mod with a migrated state.
            with (
                self._persistence.holding_back(),
                JointReload(self._kernel, self._mods, self._persistence, request.states) as reloads,
            ):
                problems = self._on_disk("prepare", partial(self._prepare, request, reloads))
                problems = problems or self._try(request, reloads)
        finally:
            self._kernel.door.ask("host.answer", None, partial(self._conclude, problems), None)

    def _prepare(self, request: ChangeRequest, reloads: JointReload) -> None:
        for id in request.states:
            if row := reloads.earlier_states.get(id) or self._persistence.get(id):
                self._copies[id] = copies.add(self._data_folder, "before-restore", id, row)
        if request.change:
            claim = self._change.claim(patience=1)
            if not self._change.is_staged(request.change):
                claim.close()
                raise MissionError("its command has ended")
            self._claim = claim
            self._change.move_in(request.change)

    def _try(self, request: ChangeRequest, reloads: JointReload) -> list[str]:
        reloads.replace_states()
        remove_the_rest = self._edited.reload_in_two_steps(tuple(request.states), request.permitted)
        problems = reloads.failures(request.mods)
        if request.change and not problems:
            problems = self._on_disk("commit", partial(self._commit, reloads))
        if problems:
            self._on_disk("undo", self._change.end if self._claim else lambda: None)
            reloads.take_back(self._edited.reload)
        else:
            remove_the_rest()
            reloads.keep()
        return problems

    def _commit(self, reloads: JointReload) -> None:
        """The store makes these copies by itself for a state that persists."""
        for id, old in reloads.earlier_states.items():
            if not (slot := self._mods.slot(id)).persists and old != NO_STATE and old.version < slot.row.version:
                copies.add(self._data_folder, "before-migration", id, old)
        self._change.commit()

    def _on_disk(self, name: str, work: Callable[[], None]) -> list[str]:
        def attempt() -> list[str]:
            try:
                work()
            except (OSError, sqlite3.Error, MissionError) as error:
                return [f"The host cannot make the change: {error}. Run the command as the user who runs the host."]
            return []

        return self._kernel.door.ask(f"host.{name}", list[str], attempt, [])

    def _conclude(self, problems: list[str]) -> None:
        """Once all is saved, since a command goes on to read the states and their copies from the disk."""
        answer = self._answer(problems)
        if problems:
            self._send(answer)
        else:
            self._checkpoints.hurry(large_too=True)
            self._checkpoints.when_saved(partial(self._send, answer))

    def _answer(self, problems: list[str]) -> ChangeAnswer:
        versions = {slot.id: slot.row.version for slot in self._mods.slots() if not slot.is_unused}
        statuses = {each.id: str(each.status) for each in self._mods.describe()}
        kept = {id: each.number for id, each in self._copies.items()}
        return ChangeAnswer(problems, versions, statuses, kept, 0 if self._checkpoints.has_resumed else self._began)

    def _send(self, answer: ChangeAnswer) -> None:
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
