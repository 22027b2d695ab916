"""Keeps what a failing mod had in its hands, which no event may carry: a replay's events are those of its run."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from hardpoint.core.errors import LimitExceeded, Place, ScriptError
from hardpoint.core.events import Emitted
from hardpoint.core.faults import locate
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Owner
from hardpoint.core.records import ModFailed
from hardpoint.handle import Mod
from hardpoint.inspection.lua import LuaSubject
from hardpoint.inspection.python import PythonSubject
from hardpoint.inspection.subjects import Script, StackFrame, Subject, scripts_of
from hardpoint.inspection.values import of_python, summary
from hardpoint.runtimes.languages import Languages
from hardpoint.runtimes.lua.runtime import LuaRuntime
from hardpoint.runtimes.protocol import Code, Runtime
from hardpoint.runtimes.python.runtime import PythonRuntime

MOST_VARIABLES = 30
_SAY_NOTHING = re.compile(r"function|hp|service|<Mod>|<ServiceHandle>|<function .*>")


class Failure(NamedTuple):
    subject: Subject
    fault: ScriptError
    frames: Callable[[], list[StackFrame]]
    """Innermost first, from those of any service that failed under it."""
    reported_as: str | None = None
    """The `mod` of its `mod_failed`. A repeat at the same line has none."""

    def blamed(self) -> list[StackFrame]:
        """Of each mod that it passed through, the frame that its message names."""
        text, chosen = str(self.fault), dict[Subject, StackFrame]()
        for frame in self.frames():
            if f"{frame.file}:{frame.line}:" in text:
                chosen.setdefault(frame.subject, frame)
        return list(chosen.values()) or self.frames()[:1]


class Inspector:
    def __init__(
        self,
        kernel: Kernel,
        languages: Languages,
        views: Mapping[str, Callable[[], object]],
        explain: Callable[[str], object] | None,
    ) -> None:
        self.kernel, self.views = kernel, views
        self.subjects: dict[Owner, Subject] = {}
        self.compiled: dict[str, Script] = {}
        """The latest text of each file, even one that did not compile."""
        self.on_start: Callable[[Subject], None] = lambda subject: None
        self.on_failure: Callable[[Failure], None] = lambda failure: None
        self.on_explained: Callable[[str], None] = lambda text: None
        self._explain = explain
        self._heard: tuple[int, Emitted] | None = None
        self._in_service: Failure | None = None
        self._explanations: dict[tuple[str, Place | None], str] = {}
        languages.before_start, languages.before_compiling = self._starting, self._compiling
        kernel.runner.on_error, kernel.on_report = self._examine, self._examine_caught
        kernel.events.listen(self._hear)

    def event(self) -> Emitted | None:
        """The one that is being delivered."""
        return self._heard[1] if self._heard and self._heard[0] == self.kernel.chains else None

    def _compiling(self, code: Code) -> None:
        self.compiled |= scripts_of(code)

    def _starting(self, code: Code, hp: Mod, runtime: Runtime) -> None:
        self.subjects = {owner: each for owner, each in self.subjects.items() if owner.alive or not owner.closing}
        if isinstance(runtime, LuaRuntime):
            self.subjects[hp._owner] = LuaSubject(code, hp, runtime)
        elif isinstance(runtime, PythonRuntime):
            self.subjects[hp._owner] = PythonSubject(hp.id, scripts_of(code), hp, runtime.made)
        self.on_start(self.subjects[hp._owner])

    def _examine(self, owner: Owner, error: BaseException, is_passed_on: bool) -> None:
        if (subject := self.subjects.get(owner)) is None:
            return
        fault, own, inner = locate(error, owner), subject.take_failed(error), self._in_service
        if breach := isinstance(error, LimitExceeded) and owner.breach:
            fault = ScriptError(breach.problem, breach.place or fault.place)
        under = inner.frames if inner and str(inner.fault)[:200] in fault.problem else list
        is_new = breach or not owner.errors.counts[fault.place]
        failure = Failure(subject, fault, cache(lambda: under() + own()), owner.id if is_new else None)
        self._in_service = failure if is_passed_on else None
        if not is_passed_on:
            self._take_in(failure, None if breach else fault.place)

    def _examine_caught(self, failed: ModFailed) -> None:
        """A plugin may report an error that the mod which is calling it has caught."""
        subject = self.subjects.get(caller) if (caller := self.kernel.runner.caller) else None
        if isinstance(subject, LuaSubject) and (frames := subject.caught_frames(failed.message)):
            fault = ScriptError(failed.message, Place(frames[0].file, frames[0].line))
            self._take_in(Failure(subject, fault, lambda: frames, failed.mod), None)

    def _take_in(self, failure: Failure, reported_place: Place | None) -> None:
        if self._explain and failure.reported_as:
            with self.kernel.runner.held():
                self._explanations[failure.reported_as, reported_place] = self._explanation(failure)
        self.on_failure(failure)

    def _explanation(self, failure: Failure) -> str:
        lines = []
        for frame in failure.blamed():
            variables = {name: summary(value) for name, value in (frame.upvalues | frame.locals).items()}
            listed = [f"  {name} = {text}" for name, text in variables.items() if not _SAY_NOTHING.fullmatch(text)]
            if listed:
                more = [f"  and {len(listed) - MOST_VARIABLES} more before these"] * (len(listed) > MOST_VARIABLES)
                lines += [f"Values at {frame.file}:{frame.line}:", *listed[-MOST_VARIABLES:], *more]
        if event := self.event():
            lines.append(f"The event '{event.event}': {summary(of_python(event.data))}")
        return self.kernel.secrets.hide("\n".join(lines))

    def _hear(self, emitted: Emitted) -> None:
        self._heard = self.kernel.chains, emitted
        if self._explain and isinstance(failed := emitted.data, ModFailed):
            place = Place(failed.file, failed.line) if failed.file and failed.phase != "limit" else None
            if text := self._explanations.pop((failed.mod, place), ""):
                self._explain(text)
                self.on_explained(text)
