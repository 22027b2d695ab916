"""Several mods' reloads that stand or fall together."""

import copy
from collections.abc import Callable, Collection, Mapping

from hardpoint.core.kernel import Kernel
from hardpoint.mods.manager import ModManager
from hardpoint.mods.slot import Slot
from hardpoint.state.memory import ModMemory, Row
from hardpoint.storage.persistence import Persistence


class JointReload:
    """Use it within `Persistence.holding_back`, so that nothing of it reaches the disk before it is decided."""

    def __init__(self, kernel: Kernel, mods: ModManager, persistence: Persistence, states: Mapping[str, Row]) -> None:
        """`states` replace the mods' own."""
        self._kernel, self._mods, self._persistence, self._states = kernel, mods, persistence, states
        self._before = {slot.id: copy.copy(slot) for slot in mods.slots()}
        self._failures = dict(kernel.last_failure)
        replaced = (slot for slot in mods.slots() if slot.id in states and not slot.is_unused)
        self.earlier_states = {slot.id: slot.present_row() for slot in replaced}
        """What each mod had before it started again."""

    def __enter__(self) -> "JointReload":
        self._mods.lifecycle.on_start = self.earlier_states.setdefault
        return self

    def __exit__(self, *exception: object) -> None:
        self._mods.lifecycle.on_start = None

    def replace_states(self) -> None:
        for id in self._states.keys() & self._before.keys():
            self._mods.slot(id).restored = self._states[id]

    def failures(self, changed: Collection[str]) -> list[str]:
        """A mod that was in trouble already is no reason to refuse a change to another."""
        ran = {id for id, slot in self._before.items() if slot.running and (id in self._states or not slot.refused)}
        return [
            failure.message
            for id, failure in self._kernel.last_failure.items()
            if (id in changed or id in ran) and failure.phase != "callback" and failure is not self._failures.get(id)
        ]

    def keep(self) -> None:
        for id, row in self._states.items():
            if not self._mods.owner_of(id):
                self._persistence.replace(id, row)
            self._kernel.log(f"{id}'s state has been restored.")
        self._settle_states()

    def take_back(self, reload: Callable[[tuple[str, ...]], None]) -> None:
        """The old files are in place again. `reload` reads them, and is given the mods that must start again."""
        ran = {id for id, slot in self._before.items() if slot.running}
        self._mods.stop(
            [each for each in self._mods.slots() if each.running and each.id not in ran], "it was taken back"
        )
        for slot in self._mods.slots():
            earlier = self._before.get(slot.id) or Slot(slot.id, ModMemory.new(self._kernel.seed, slot.id))
            if slot.running is earlier.running:
                vars(slot).update(vars(earlier), may_drop_state=slot.may_drop_state)
                self._persistence.drop_held_back(slot.id)
                self._kernel.last_failure.pop(slot.id, None)
                if slot.id in self._failures:
                    self._kernel.last_failure[slot.id] = self._failures[slot.id]
            else:
                slot.restored = self.earlier_states.get(slot.id)
        reload(tuple(slot.id for slot in self._mods.slots() if slot.restored))
        # What was to be taken back must not run on, even if the old version cannot start again.
        self._mods.stop([slot for slot in self._mods.slots() if slot.running and slot.restored], "it was taken back")
        self._settle_states()
        self._kernel.warn(self._kernel.host, "a change was taken back, since a mod did not start with it.")

    def _settle_states(self) -> None:
        """For the mods that have not started on theirs."""
        for slot in self._mods.slots():
            row, slot.restored = slot.restored, None
            if row and not slot.running:
                slot.memory, slot.draft = slot.memory_from(row), slot.draft if slot.draft is slot.newest else None
                if slot.persists:
                    self._persistence.save(slot.id, slot.memory)
