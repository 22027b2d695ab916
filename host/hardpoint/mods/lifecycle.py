"""Starts, reloads and stops one mod at a time, and says what happened."""

import copy
from collections.abc import Callable, Collection
from time import perf_counter

from hardpoint.core.errors import BadValue, MissionError, Place
from hardpoint.core.faults import failure
from hardpoint.core.kernel import Kernel
from hardpoint.core.records import Event, ModFailed, ModReloaded, ModStarted, ModStopped, Phase
from hardpoint.limits.monitor import Monitor
from hardpoint.mods.draft import Draft
from hardpoint.mods.slot import Slot
from hardpoint.mods.version import StartFailed, Version
from hardpoint.runtimes.languages import Languages
from hardpoint.state.memory import NO_STATE, ModMemory, Row
from hardpoint.storage.earlier import Renamed
from hardpoint.storage.persistence import Persistence

SAVE_AGAIN = "Save again to reload without it."


class Lifecycle:
    def __init__(self, kernel: Kernel, languages: Languages, persistence: Persistence, monitor: Monitor) -> None:
        self.on_start: Callable[[str, Row], object] | None = None
        """Told of each mod that starts, and of the state that it began with."""
        self._persistence = persistence
        self._monitor = monitor
        self._kernel = kernel
        self._languages = languages

    def start(self, slot: Slot, draft: Draft, rank: int, renamed: Renamed) -> bool:
        """Start `draft`, in place of the running version if there is one."""
        began, old = perf_counter(), slot.running
        slot.draft = slot.awaited = slot.unreported = None
        try:
            if draft.language == "python":
                self._monitor.start()
            restored = slot.memory_from(slot.restored) if slot.restored else None
            memory = restored or self._stored(slot, draft, renamed) or self._memory_for_next(slot)
            before = None if memory.fresh else memory.row
            new, drawn = Version(self._kernel, self._languages, draft, memory), memory.random.getstate()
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
        slot.restored = None
        if self.on_start:
            self.on_start(slot.id, before or NO_STATE)
        self._kernel.last_failure.pop(slot.id, None)
        if slot.is_newest(draft):
            slot.refused = None
        if slot.started_at is not None:
            self._kernel.timers.backdate(new.owner, slot.started_at)
            new.random.setstate(drawn)
        slot.persists, slot.started_at = draft.manifest.persist, None
        if slot.persists:
            slot.has_persisted = True
            self._persistence.save(slot.id, slot.memory, before)
        event: Event = ModStarted(slot.id)
        if old:
            self._note_end(slot, old)
            taken = round((perf_counter() - began) * 1000, 1)
            event = ModReloaded(slot.id, self._kernel.door.ask("host.reload_time", float, lambda: taken, 0.0))
        # Ahead of what the start caused, so that a reader sees the mod arrive before it speaks.
        self._kernel.events.announce("host", event, announced)
        return True

    def name_state_left_behind(self, installed: Collection[str], renamed: Renamed) -> None:
        self._persistence.earlier.name_left_behind(installed, renamed)

    def compile(self, draft: Draft) -> None:
        """Raises `MissionError` at a mistake. Nothing runs."""
        Version(self._kernel, self._languages, draft, ModMemory.new(0, "")).runtime.close()

    def compiles(self, draft: Draft) -> bool:
        try:
            self.compile(draft)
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
        if (last := self._kernel.last_failure.get(slot.id)) and last.phase == "reload":
            del self._kernel.last_failure[slot.id]  # it says that the old version is still running
        self._note_end(slot, version)
        self._kernel.events.announce("host", ModStopped(slot.id, reason))

    def fail(self, slot: Slot, error: MissionError) -> None:
        self._kernel.report(self.refuse(slot, error))
        if not slot.running:
            slot.status = "failed"

    def refuse(self, slot: Slot, error: MissionError, phase: Phase | None = None, more: str = "") -> ModFailed:
        """Note that a version cannot start, and give the failure to report."""
        if slot.running:
            slot.refused = self._kernel.secrets.hide(failure(slot.id, phase or "reload", error))
        outcome = f"The old version of {slot.id} is still running." if slot.running else f"{slot.id} is not running."
        return failure(slot.id, phase or ("reload" if slot.running else "load"), error, outcome + more)

    def _start_failed(self, slot: Slot, draft: Draft, failed: StartFailed) -> None:
        absent = " or ".join(f"'{name}'" for name in sorted(failed.awaited or ()))
        more = f" It will be tried again when the service {absent} appears." if absent else ""
        if failed.logged:
            more += f"\nIts last log line before the error: {failed.logged[-1]}"
        report = self.refuse(slot, failed.error, failed.phase, more)
        if failed.awaited:
            # Held back, because a mod later in the load order may yet provide the service.
            slot.draft, slot.awaited, slot.unreported = draft, failed.awaited, report
        else:
            self._kernel.report(report)
        if not slot.running:
            slot.status = "waiting" if absent else "failed"

    def _stored(self, slot: Slot, draft: Draft, renamed: Renamed) -> ModMemory | None:
        """What an earlier run saved. It wins over what the mod made while `persist` was off."""
        if not draft.manifest.persist or slot.has_persisted:
            return None
        blank = ModMemory(copy.copy(slot.memory.random))
        stored = self._persistence.earlier.recall(slot.id, blank, renamed)
        if stored is not blank:
            self._kernel.events.remembering.add(slot.id)
        if stored is not blank and not slot.memory.fresh:
            self._kernel.warn(self._kernel.host, f"{slot.id} now persists, so it goes on from its saved state.")
        return None if stored is blank else stored

    def _memory_for_next(self, slot: Slot) -> ModMemory:
        if slot.running is None:
            return slot.memory.copy()
        if slot.may_drop_state:
            return self._salvage(slot, slot.running)
        try:
            return slot.running.memory()
        except BadValue as error:
            slot.may_drop_state = True
            draft = slot.running.draft
            problem = f"the running version's {error}. {SAVE_AGAIN}"
            raise MissionError(problem, Place(draft.shown[draft.main])) from None

    def _salvage(self, slot: Slot, version: Version) -> ModMemory:
        dropped: list[BadValue] = []
        try:
            memory = version.memory(dropped)
        except BadValue as error:
            self._kernel.warn(version.owner, f"{error}. The last good state is kept instead.")
            memory = slot.memory.copy()
            return self._persistence.earlier.recall(slot.id, memory) if version.draft.manifest.persist else memory
        for each in dropped[:5]:
            self._kernel.warn(version.owner, f"{each}. It was left out.")
        return memory

    def _note_end(self, slot: Slot, version: Version) -> None:
        slot.callback_givers |= version.owner.callback_givers - {slot.id}
        for place, count in version.owner.errors.counts.items():
            if count > 1:
                where = f"the error at {place}" if place else "other errors"
                self._kernel.warn(version.owner, f"{where} happened {count:,} times.")
