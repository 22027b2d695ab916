"""Keeps the running mods in step with their files, their settings and each other."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

from hardpoint.core.errors import MissionError, Place, suggest
from hardpoint.core.faults import failure
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Owner
from hardpoint.core.records import ModFailed
from hardpoint.mission.mission import Mission
from hardpoint.mods.dependencies import load_order, unfit_optionals
from hardpoint.mods.draft import Draft, prepare
from hardpoint.mods.files import MANIFEST
from hardpoint.mods.lifecycle import Lifecycle
from hardpoint.mods.listings import Listing, Listings
from hardpoint.mods.manifest import id_is_taken, misplaced_persist, place_in_manifest, reserved_ids
from hardpoint.mods.obstacles import Obstacles
from hardpoint.mods.slot import ModInfo, Slot, Status
from hardpoint.mods.switches import Switches, failure_of
from hardpoint.mods.version import Version
from hardpoint.state.memory import ModMemory

STOPPED_AT_LIMIT = "host.limit of "


class ModManager:
    def __init__(self, kernel: Kernel, lifecycle: Lifecycle) -> None:
        self.listings = Listings()
        self.plugin_versions: Mapping[str, str] = {}
        self.plugins_mods: Mapping[Path, Mapping[str, float]] = {}
        """Mods that plugins bring, with the limits that fit each."""
        self.switches = Switches()
        self.untrusted: Collection[str] = ()
        """Installed mods whose Python may not run."""
        self.on_switched: Callable[[], None] = lambda: None
        self._kernel = kernel
        self.lifecycle = lifecycle
        self._slots: dict[str, Slot] = {}
        """In load order. A deleted mod's slot stays, with its state."""
        self._cycles: dict[str, list[str]] = {}
        self._ordered_by: object = None
        self._mission: Mission | None = None
        kernel.on_breach = self._stop_at_limit

    def update(self, mission: Mission, saved: Collection[Path] = (), forced: Collection[str] = ()) -> None:
        """Stop what has gone, and start or reload what has changed or is `forced`."""
        self._mission, listings, enabled = mission, self.listings.by_id, self.switches.enabled
        for id in [id for id, is_on in enabled.items() if is_on == (id not in mission.disabled)]:
            del enabled[id]  # so that it follows the mission's next change
            self.on_switched()
        disabled = {id for id in listings if not enabled.get(id, id not in mission.disabled)}
        for id in listings.keys() - self._slots.keys():
            self._slots[id] = Slot(id, ModMemory.new(self._kernel.seed, id))
        for slot in list(self._slots.values()):
            if slot.id not in listings:
                self._withdraw(slot, "stopped", "its files were removed")
            elif slot.id in disabled:
                self._withdraw(slot, "disabled", "it was disabled")
        for id, listing in sorted(listings.items()):
            if id not in disabled:
                slot = self._slots[id]
                try_again = listing.snapshot.path in saved and (slot.running is None or slot.may_drop_state)
                self._redraft(slot, listing, mission, try_again or id in forced)
        self.start_what_can()

    def switch(self, mission: Mission, id: str, on: bool) -> None:
        slot = self.slot(id)
        self.switches.enabled[id] = on
        if on and id in self.switches.crashed:
            del self.switches.crashed[id]
            slot.attempted = None
        self.on_switched()
        self.update(mission)

    def forget_this_run(self) -> None:
        """While no mod runs: as if none had yet been tried."""
        for id in self._slots.keys() - self.switches.crashed.keys():
            self._slots[id] = Slot(id, ModMemory.new(self._kernel.seed, id))

    def resume(self, id: str, memory: ModMemory, started_at: float | None) -> None:
        """Its next start is from what an earlier run left."""
        slot = self._slots.setdefault(id, Slot(id, memory))
        slot.memory, slot.started_at = memory, started_at

    def update_again(self) -> None:
        if self._mission:
            self.update(self._mission)

    def slots(self) -> list[Slot]:
        return list(self._slots.values())

    def start_what_can(self) -> None:
        self._put_in_order()
        starts: Counter[str] = Counter()
        while self._start_round(starts):
            pass
        for slot in self._slots.values():
            self._explain_wait(slot)
            if (
                slot.running
                and starts.keys() & slot.running.draft.manifest.requires.keys()
                and (unmet := self._obstacles().unmet(slot.running.draft))
            ):
                self._kernel.warn(self._kernel.host, f"the old version of {slot.id} runs on, though {unmet}")
        self.lifecycle.name_state_left_behind(self.listings.by_id, self.listings.once_called)
        self._kernel.services.grew = False

    def running(self) -> Iterator[Version]:
        return (slot.running for slot in self._slots.values() if slot.running)

    def owner_of(self, id: str) -> Owner | None:
        return next((each.owner for each in self.running() if each.owner.id == id), None)

    def waits_for_service(self) -> bool:
        return any(slot.awaited for slot in self._slots.values())

    def stop_all(self, reason: str) -> None:
        self.stop([slot for slot in self._slots.values() if slot.running], reason)

    def describe(self) -> tuple[ModInfo, ...]:
        listed = [slot for id, slot in self._slots.items() if id in self.listings.by_id]
        failures, obstacles = self._kernel.last_failure, self._obstacles()
        return tuple(slot.info(failures.get(slot.id), obstacles.waited_for_by(slot)) for slot in listed)

    def has_known(self, id: str) -> bool:
        return id in self._slots

    def slot(self, id: str) -> Slot:
        if id not in self._slots:
            raise MissionError(f"there is no mod '{id}'. {suggest(id, self._slots)}")
        return self._slots[id]

    def _put_in_order(self) -> None:
        manifests = {id: slot.manifest for id, slot in self._slots.items()}
        needs = {id: (manifest.requires, manifest.optional) for id, manifest in manifests.items()}
        if needs != self._ordered_by:
            order, self._cycles = load_order(manifests)
            self._slots, self._ordered_by = {id: self._slots[id] for id in order}, needs
            for rank, slot in enumerate(self._slots.values()):
                if slot.running:
                    slot.running.owner.rank = rank
            self._kernel.reorder()

    def _redraft(self, slot: Slot, listing: Listing, mission: Mission, forced: bool) -> None:
        _, snapshot, manifest = listing
        untrusted = [name for name in snapshot.files if slot.id in self.untrusted and name.lower().endswith(".py")]
        if untrusted and slot.running and slot.running.draft.language == "python":
            self._withdraw(slot, "failed", "it is no longer trusted")
        attempt = (snapshot, mission.layers.table(slot.id), mission.limits(slot.id), untrusted)
        if attempt == slot.attempted and not forced:
            return None
        is_first_look = slot.attempted is None and not forced
        slot.attempted, slot.last_notice = attempt, ""
        slot.draft = slot.tried = slot.awaited = slot.newest = slot.refused = None
        if not slot.running:
            self._kernel.last_failure.pop(slot.id, None)  # it was about other files
        try:
            if slot.id in reserved_ids() or slot.id in self.plugin_versions:
                raise id_is_taken(slot.id, snapshot.path)
            if isinstance(manifest, MissionError):
                raise manifest
            draft = prepare(snapshot, manifest, mission)
            if untrusted:
                remedy = f"If you do, add `trusted = true` under [mods.{slot.id}] there."
                raise MissionError(
                    f"is Python, which mods.lock does not trust. {remedy}", Place(snapshot.shown(untrusted[0]))
                )
            # By the end of its path, since a journal may come from another installation.
            ours = (limits for path, limits in self.plugins_mods.items() if path.parts[-3:] == snapshot.path.parts[-3:])
            if defaults := next(ours, None):
                draft = draft._replace(limits=mission.limits_from(defaults, slot.id))
            if slot.running and draft.scripts and not draft.sources[draft.main].strip():
                raise MissionError("is empty. To stop the mod, delete or disable it.", Place(draft.shown[draft.main]))
            if crash := self.switches.crashed.get(slot.id):
                if is_first_look and crash.digest == draft.digest:
                    slot.status = "stopped"
                    return self._kernel.report(failure_of(crash))
                del self.switches.crashed[slot.id]
                self.on_switched()
            slot.draft = slot.newest = draft
        except MissionError as error:
            self.lifecycle.fail(slot, error)

    def _start_round(self, starts: Counter[str]) -> bool:
        progressed = False
        for rank, slot in enumerate(self._slots.values()):
            if not slot.draft or self._obstacles().to_starting(slot, slot.draft):
                continue
            if slot.awaited and not self._kernel.services.offers_any(slot.awaited):
                continue
            unfit = unfit_optionals(slot.draft.manifest, self._obstacles().running_version)
            for warning in filter(None, [*unfit.values(), misplaced_persist(slot.draft.manifest)]):
                self._kernel.warn(self._kernel.host, warning)
            draft = slot.tried = slot.draft._replace(libraries=self._libraries_of(slot.draft))
            if self.lifecycle.start(slot, draft, rank, self.listings.once_called):
                progressed = True
                if draft.manifest.library:
                    self._renew_users_of(slot.id)
                starts[slot.id] += 1
                givers, slot.callback_givers = slot.callback_givers, set()
                for giver in map(self._slots.get, givers):
                    # Twice at most, or two mods that give each other callbacks would never finish.
                    if giver and giver.running and starts[giver.id] < 2:
                        giver.draft = giver.draft or giver.running.draft
        return progressed

    def _libraries_of(self, draft: Draft) -> dict[str, Draft]:
        """Their running versions, so that a bad save of a library reaches nobody."""
        found: dict[str, Draft] = {}
        pending = list(draft.manifest.requires)
        for id in pending:
            slot = self._slots.get(id)
            if id not in found and slot and slot.running and slot.running.draft.manifest.library:
                found[id] = slot.running.draft
                pending += found[id].manifest.requires
        return found

    def _renew_users_of(self, library: str) -> None:
        for slot in self._slots.values():
            draft = slot.draft or slot.tried or (slot.running.draft if slot.running else None)
            if draft and library in draft.manifest.requires:
                slot.draft, slot.awaited, slot.unreported = draft, None, None

    def _obstacles(self) -> Obstacles:
        return Obstacles(self._slots, self.listings.by_id, self.plugin_versions, self._cycles, self.lifecycle.compiles)

    def _explain_wait(self, slot: Slot) -> None:
        """Say once why a mod that should run does not. Waiting for a mod that failed is no second failure."""
        if slot.unreported:
            self._kernel.report(slot.unreported)
            slot.unreported = None
        obstacle = slot.draft and self._obstacles().to_starting(slot, slot.draft)
        if not obstacle or obstacle == slot.last_notice:
            return
        slot.last_notice = obstacle
        if not slot.running:
            slot.status = "waiting"
        if slot.running or not obstacle.endswith("which is not running."):
            snapshot = self.listings.by_id[slot.id].snapshot
            place = Place(snapshot.shown(snapshot.find(MANIFEST) or MANIFEST))
            if slot.draft and self._obstacles().unmet(slot.draft):
                place = place_in_manifest(snapshot, "requires")
            self._kernel.report(self.lifecycle.refuse(slot, MissionError(obstacle, place)))
        else:
            self._kernel.warn(self._kernel.host, f"{slot.id} is waiting: {obstacle}")

    def _withdraw(self, slot: Slot, status: Status, reason: str) -> None:
        if slot.running:
            self.stop([slot], reason)
        slot.draft = slot.tried = slot.attempted = slot.awaited = None
        slot.status = status

    def stop(self, slots: list[Slot], reason: str) -> None:
        """Stop these mods, and those that require them. All then wait to start again."""
        reasons = {slot.id: reason for slot in slots}
        for slot in self._slots.values():
            needed = slot.running and reasons.keys() & slot.running.draft.manifest.requires.keys()
            if needed:
                reasons.setdefault(slot.id, f"it is waiting for {min(needed)}")
        stopping = [slot for slot in self._slots.values() if slot.id in reasons]
        self._kernel.runner.new_frame()
        for slot in stopping:
            if slot.running and not slot.running.told_to_stop:
                slot.running.told_to_stop = True
                self._kernel.events.run_stop_handlers(slot.running.owner)
        self._kernel.settle()
        for slot in reversed(stopping):
            if slot.running:
                slot.draft, slot.status = slot.draft or slot.running.draft, "waiting"
                self.lifecycle.stop(slot, reasons[slot.id])

    def _stop_at_limit(self, owner: Owner) -> None:
        slot = self._slots[owner.id]
        if slot.running and slot.running.owner is owner and owner.breach:
            error = slot.running.breach(owner.breach)
            failed = failure(slot.id, "limit", error, f"{slot.id} is stopped until its next save.")
            self._kernel.report(self._kernel.door.ask(STOPPED_AT_LIMIT + slot.id, ModFailed, lambda: failed, failed))
            self.stop([slot], "it passed a limit")
            slot.draft, slot.status = None, "stopped"
