"""One running version of a mod, from its trial start to its end."""

import copy

from hardpoint.core.errors import BadValue, HardpointError, LimitExceeded, MissionError, Place, ScriptError
from hardpoint.core.faults import is_ctrl_c, locate
from hardpoint.core.kernel import Kernel
from hardpoint.core.records import Phase
from hardpoint.handle import Mod
from hardpoint.mods.draft import Draft, language_of
from hardpoint.runtimes.languages import Languages
from hardpoint.runtimes.protocol import PROMPT
from hardpoint.state.memory import ModMemory
from hardpoint.state.nodes import unkept_in, unpack


class StartFailed(Exception):
    def __init__(self, error: MissionError, phase: Phase | None, logged: list[str], awaited: set[str] | None) -> None:
        self.error = error
        self.phase = phase
        self.logged = logged
        self.awaited = awaited


class Version:
    def __init__(self, kernel: Kernel, languages: Languages, draft: Draft, memory: ModMemory) -> None:
        """Compile the mod, to run on `memory`, which becomes its own."""
        self.draft = draft
        self.owner = kernel.new_mod(draft.manifest.id, draft.limits)
        self.told_to_stop = self.warned_of_state = False
        self.row = memory.row
        """Its state, as it was last copied."""
        self.random, self.started_at = memory.random, kernel.clock.now
        self._activity = (0.0, 0)
        self._kernel = kernel
        self._memory = memory
        self._before_start = languages.before_start
        self.hp = hp = Mod(kernel, self.owner, memory, draft.settings)
        # A library's files in the other language never run here, but a bad save of one must be refused too.
        for language in set(map(language_of, draft.sources)) - {draft.language}:
            languages.compile(draft.code_in(language), self.owner, hp).close()
        self.runtime = languages.compile(draft.code, self.owner, hp)

    def start(self, old: "Version | None") -> ModMemory:
        """Take over from `old`, or raise `StartFailed` and leave it as it was. Returns a copy of the memory."""
        kernel, owner = self._kernel, self.owner
        if self._before_start:
            self._before_start(self.draft.code, self.hp, self.runtime)
        logged = kernel.begin_trial(owner)
        awaited = kernel.services.awaited = set()
        kernel.runner.new_frame()
        owner.budget.set_starting(True)
        self._tell_supervisor(self.draft.limits.start_seconds)
        try:
            kernel.runner.call(owner, self.runtime.start, (unpack(self._memory.data),))
            if self._memory.version > self._memory.expected:
                raise HardpointError(self._newer_state())
            memory = self.memory()
        except BaseException as error:
            fault = self._fault(error)
            phase: Phase | None = "limit" if owner.breach else None
            if phase or not awaited:
                kernel.runner.on_error(owner, error, False)
            kernel.abandon_trial(owner)
            self.runtime.close()
            if old:
                old._tell_supervisor(old.owner.budget.allowance)
            if is_ctrl_c(error, owner):
                raise
            raise StartFailed(fault, phase, logged, None if phase else awaited or None) from None
        kernel.runner.new_frame()
        owner.budget.set_starting(False)
        self._tell_supervisor(owner.budget.allowance)
        self.row = memory.row
        kernel.trial.end(succeeded=True)
        if old:
            owner.inherit(old.owner)
            old.end()
        return memory

    def memory(self, dropped: list[BadValue] | None = None) -> ModMemory:
        """A copy of what the next version starts from. What cannot be kept is an error, or is added to `dropped`."""
        version, frozen = self.state_version(), self.runtime.freeze()
        for error in unkept_in(frozen):
            if dropped is None:
                raise error
            dropped.append(error)
        return ModMemory(copy.copy(self._memory.random), frozen.data, version, fresh=False)

    def state_version(self) -> int:
        if self._memory.migrating:
            raise BadValue("is half migrated, since a migration failed", "state")
        return self._memory.version

    def has_run_since_asked(self) -> bool:
        before, self._activity = self._activity, (self.owner.budget.seconds, self.owner.budget.calls_in)
        return before != self._activity

    def end(self) -> None:
        self._kernel.retire(self.owner)
        self.runtime.close()

    def breach(self, error: LimitExceeded) -> ScriptError:
        main = self.draft.shown[self.draft.main]
        place, problem = error.place or Place(main), error.problem
        if place.file == PROMPT.file and place.line:
            problem = f"code from the Lua prompt passed {self.owner.id}'s limit of {error.limit}. Reload the mod."
        own = place.file == PROMPT.file or self.draft.manifest.api or self.draft.shows(place.file)
        fault = ScriptError(problem, place if own else Place(main))
        fault.handling = error.handling
        return fault

    def _tell_supervisor(self, allowed_seconds: float) -> None:
        """All that the supervisor needs to blame it."""
        draft, lifeline = self.draft, self._kernel.lifeline
        if lifeline.supervisor:
            lifeline.digests[self.owner.id] = digest = draft.digest
            about = self.owner.id, allowed_seconds, digest, draft.shown[draft.main], [*self.owner.errors.files]
            lifeline.tell(**{f"mod {self.owner.number}": about})

    def _newer_state(self) -> str:
        found, expected, id = self._memory.version, self._memory.expected, self.owner.id
        back = f"run `hardpoint state restore {id}`"
        back = back if self.draft.manifest.persist else "restart, with --set host.resume=false on a live game"
        knows = f"migrates only to {expected}" if expected else "has no migration"
        return (
            f"its state is at version {found}, and this code {knows}, so it could damage that state. Put the newer "
            f"{id} back; or, to go back to the older state, {back}. If this is the newer code, give it back its "
            f"hp.migrate({found}, ...), whose function may be empty."
        )

    def _fault(self, error: BaseException) -> ScriptError:
        if self.owner.breach:
            return self.breach(self.owner.breach)
        fault = locate(error, self.owner)
        if fault.place:
            if self._memory.version > self._memory.expected:  # it may have failed before it came to its migrations
                advice = f"If this is an older version of the mod: {self._newer_state()}"
                return ScriptError(f"{fault.problem}\n{advice}", fault.place, fault.traceback)
            return fault
        problem = str(error) if isinstance(error, HardpointError) else fault.problem
        return ScriptError(problem, Place(self.draft.shown[self.draft.main]))
