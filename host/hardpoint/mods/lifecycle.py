"""Starts, reloads and stops one mod at a time, and says what happened."""

import copy
from time import perf_counter

from hardpoint.core.errors import BadValue, MissionError, Place
from hardpoint.core.faults import failure
from hardpoint.core.kernel import Kernel
from hardpoint.core.records import Event, ModFailed, ModReloaded, ModStarted, ModStopped, Phase
from hardpoint.handle import Memory
from hardpoint.hookspecs import Hooks
from hardpoint.mods.draft import Draft
from hardpoint.mods.monitor import Monitor
from hardpoint.mods.persistence import Persistence
from hardpoint.mods.slot import Slot
from hardpoint.mods.version import StartFailed, Version


class Lifecycle:
    def __init__(self, kernel: Kernel, hooks: Hooks, persistence: Persistence, monitor: Monitor) -> None:
        self._persistence = persistence
        self._monitor = monitor
        self._kernel = kernel
        self._hooks = hooks

    def start(self, slot: Slot, draft: Draft, rank: int) -> bool:
        """Start `draft`, in place of the running version if there is one."""
        began, old = perf_counter(), slot.running
        slot.draft = slot.missing_service = slot.unreported = None
        try:
            if draft.language == "python":
                self._monitor.start()
            new = Version(self._kernel, self._hooks, draft, self._stored(slot, draft) or self._memory_for_next(slot))
            new.owner.rank = rank
            announced = len(self._kernel.events.queue)
            slot.memory = new.start(old)
        except MissionError as error:
            self.fail(slot, error)
            return False
        except StartFailed as failed:
            self._start_failed(slot, draft, failed)
            return False
        slot.running, slot.status, slot.may_drop_state, slot.last_notice = new, "running", False, ""
        self._kernel.last_failure.pop(slot.id, None)
        if draft.manifest.persist:
            slot.has_persisted = True
            self._persistence.save(slot.id, slot.memory)
        news: Event = ModStarted(slot.id)
        if old:
            self._note_end(slot, old)
            news = ModReloaded(slot.id, round((perf_counter() - began) * 1000, 1))
        # Ahead of what the start caused, so that a reader sees the mod arrive before it speaks.
        self._kernel.events.announce("host", news, announced)
        return True

    def compiles(self, draft: Draft) -> bool:
        try:
            Version(self._kernel, self._hooks, draft, Memory.new(0, "")).runtime.close()
        except MissionError:
            return False
        return True

    def stop(self, slot: Slot, reason: str) -> None:
        """End the running version and keep its state. Its stop handlers are the caller's to run."""
        version, slot.running = slot.running, None
        assert version
        slot.memory = self._salvage(slot, version)
        if version.draft.manifest.persist:
            self._persistence.save(slot.id, slot.memory)
        version.end()
        self._note_end(slot, version)
        self._kernel.events.announce("host", ModStopped(slot.id, reason))

    def fail(self, slot: Slot, error: MissionError) -> None:
        self._kernel.report(self.failure(slot, error))
        if not slot.running:
            slot.status = "failed"

    def failure(self, slot: Slot, error: MissionError, phase: Phase | None = None, more: str = "") -> ModFailed:
        outcome = f"The old version of {slot.id} is still running." if slot.running else f"{slot.id} is not running."
        return failure(slot.id, phase or ("reload" if slot.running else "load"), error, outcome + more)

    def _start_failed(self, slot: Slot, draft: Draft, failed: StartFailed) -> None:
        more = " It will be tried again when that service appears." if failed.missing_service else ""
        if failed.logged:
            more += f"\nIts last log line before the error: {failed.logged[-1]}"
        report = self.failure(slot, failed.error, failed.phase, more)
        if failed.missing_service:
            # Held back, because a mod later in the load order may yet provide the service.
            slot.draft, slot.missing_service, slot.unreported = draft, failed.missing_service, report
        else:
            self._kernel.report(report)
        if not slot.running:
            slot.status = "waiting" if failed.missing_service else "failed"

    def _stored(self, slot: Slot, draft: Draft) -> Memory | None:
        """What an earlier run saved. It wins over what the mod made while `persist` was off."""
        if not draft.manifest.persist or slot.has_persisted:
            return None
        blank = Memory({}, copy.copy(slot.memory.random))
        stored = self._persistence.recall(slot.id, blank)
        if stored is not blank and not slot.memory.fresh:
            self._kernel.warn(self._kernel.host, f"{slot.id} now persists, so it goes on from its saved state.")
        return None if stored is blank else stored

    def _memory_for_next(self, slot: Slot) -> Memory:
        if slot.running is None:
            return slot.memory.copy()
        if slot.may_drop_state:
            return self._salvage(slot, slot.running)
        try:
            return slot.running.memory()
        except BadValue as error:
            slot.may_drop_state = True
            draft = slot.running.draft
            raise MissionError(
                f"the running version's {error}. Save again to reload without it.",
                Place(draft.shown[draft.main]),
            ) from None

    def _salvage(self, slot: Slot, version: Version) -> Memory:
        dropped: list[BadValue] = []
        try:
            memory = version.memory(dropped)
        except BadValue as error:
            self._kernel.warn(version.owner, f"{error}. The last good state is kept instead.")
            memory = slot.memory.copy()
            return self._persistence.recall(slot.id, memory) if version.draft.manifest.persist else memory
        for each in dropped[:5]:
            self._kernel.warn(version.owner, f"{each}. It was left out.")
        return memory

    def _note_end(self, slot: Slot, version: Version) -> None:
        slot.callback_givers |= version.owner.callback_givers - {slot.id}
        for place, count in version.owner.errors.items():
            if count > 1:
                where = f"the error at {place}" if place else "other errors"
                self._kernel.warn(version.owner, f"{where} happened {count:,} times.")
