"""One running version of a mod, from its trial start to its end."""

import copy
from collections.abc import Generator
from typing import Protocol

from hardpoint.core.errors import BadValue, HardpointError, LimitExceeded, MissionError, Place, ScriptError
from hardpoint.core.faults import locate
from hardpoint.core.kernel import Kernel
from hardpoint.core.records import Phase
from hardpoint.core.values import copy_state
from hardpoint.handle import Memory, Mod
from hardpoint.hookspecs import Hooks
from hardpoint.lua.runtime import LuaRuntime
from hardpoint.mods.draft import Draft
from hardpoint.mods.python_runtime import PythonRuntime


class Runtime(Protocol):
    """A mod's code, compiled on construction."""

    def start(self) -> None: ...
    def state(self) -> object: ...
    def save_in_slices(self) -> Generator[None, None, bytes | None]: ...
    def memory_bytes(self) -> int | None: ...
    def close(self) -> None: ...


class StartFailed(Exception):
    def __init__(
        self, error: MissionError, phase: Phase | None, logged: list[str], missing_service: str | None
    ) -> None:
        self.error = error
        self.phase = phase
        self.logged = logged
        self.missing_service = missing_service


class Version:
    def __init__(self, kernel: Kernel, hooks: Hooks, draft: Draft, memory: Memory) -> None:
        """Compile the mod, to run on `memory`, which becomes its own."""
        self.draft = draft
        self.owner = kernel.new_mod(draft.manifest.id, draft.limits)
        self.told_to_stop = self.warned_of_state = False
        self._activity = (0.0, 0)
        self._kernel = kernel
        self._memory = memory
        hp = Mod(kernel, self.owner, memory, draft.settings)
        self.runtime: Runtime = (
            LuaRuntime(
                kernel,
                self.owner,
                hp,
                draft.manifest.lua,
                draft.manifest.api,
                draft.scripts,
                draft.sources,
                draft.shown,
            )
            if draft.language == "lua"
            else PythonRuntime(draft, self.owner, hp, hooks)
        )

    def start(self, old: "Version | None") -> Memory:
        """Take over from `old`, or raise `StartFailed` and leave it as it was. Returns a copy of the memory."""
        kernel, owner = self._kernel, self.owner
        queued = kernel.begin_trial(owner)
        kernel.services.missed = None
        kernel.runner.new_frame()
        owner.set_starting(True)
        try:
            kernel.runner.call(owner, self.runtime.start, ())
            memory = self.memory()
        except BaseException as error:
            fault, missed = self._fault(error), kernel.services.missed
            phase: Phase | None = "limit" if owner.breach else None
            logged = kernel.abandon_trial(owner, queued)
            self.runtime.close()
            if isinstance(error, KeyboardInterrupt):
                raise
            missing = missed if missed and f"'{missed}'" in fault.problem else None
            raise StartFailed(fault, phase, logged, missing) from None
        kernel.runner.new_frame()
        owner.set_starting(False)
        kernel.trial.end(succeeded=True)
        if old:
            owner.inherit(old.owner)
            old.end()
        return memory

    def memory(self, dropped: list[BadValue] | None = None) -> Memory:
        """A copy of what the next version starts from."""
        version = self.state_version()
        return Memory(copy_state(self.runtime.state(), dropped), copy.copy(self._memory.random), version, fresh=False)

    def state_version(self) -> int:
        if self._memory.migrating:
            raise BadValue("is half migrated, since a migration failed", "state")
        return self._memory.version

    def has_run_since_asked(self) -> bool:
        before, self._activity = self._activity, (self.owner.seconds, self.owner.calls_in)
        return before != self._activity

    def end(self) -> None:
        self._kernel.retire(self.owner)
        self.runtime.close()

    def breach(self, error: LimitExceeded) -> ScriptError:
        main = self.draft.shown[self.draft.main]
        own = error.place and (self.draft.manifest.api or error.place.file in self.draft.shown.values())
        return ScriptError(error.problem, error.place if own else Place(main))

    def _fault(self, error: BaseException) -> ScriptError:
        if self.owner.breach:
            return self.breach(self.owner.breach)
        fault = locate(error, self.owner)
        if fault.place:
            return fault
        problem = str(error) if isinstance(error, HardpointError) else fault.problem
        return ScriptError(problem, Place(self.draft.shown[self.draft.main]))
