"""Decides where the run stops: at breakpoints, after steps, at failures, and at the goal of a replay that goes back."""

import sys
import time
from functools import partial
from typing import NamedTuple

from hardpoint.core.errors import HardpointError, Place
from hardpoint.core.events import Emitted
from hardpoint.core.ownership import Owner
from hardpoint.core.records import ModFailed
from hardpoint.debug.breakpoints import Breakpoints, NumberedBreakpoint
from hardpoint.debug.call_tracker import CallTracker, RunPosition
from hardpoint.debug.conditions import hits
from hardpoint.debug.followers import Follower, LuaFollower, PythonFollower, Reach
from hardpoint.debug.records import Editor, Goal, Stop
from hardpoint.inspection.inspector import Failure, Inspector
from hardpoint.inspection.lua import LuaSubject
from hardpoint.inspection.python import PythonSubject
from hardpoint.inspection.subjects import Script, StackFrame, Subject

FOLLOWED_SECONDS = 30.0
"""A mod's time for a frame in which its lines are followed, which can make it 100 times as slow."""
PAUSE_SECONDS = 0.3
"""A pause waits this long for a mod to run, and is then made between frames."""
AFTER_EVERY_LINE = sys.maxsize


class StepEnd(NamedTuple):
    calls: int
    depth: int
    """It ends at the next line that is no deeper than these."""


STEP_IN = StepEnd(sys.maxsize, 0)


class Stops:
    def __init__(self, editor: Editor, breakpoints: Breakpoints) -> None:
        self.tracker = CallTracker(self._at_frame, self._at_crossing)
        self.goal: Goal | None = None
        self.step: StepEnd | None = None
        self.pause_asked_at: float | None = None
        self.on_failures = self.has_begun = True
        self._editor, self._breakpoints = editor, breakpoints
        self._followers: dict[Subject, Follower] = {}
        self._python_followed: Follower | None = None
        self._found: RunPosition | None = None
        self._failed_at: set[tuple[Subject, Place | None]] = set()
        self._examined: set[str] = set()
        self._given_time: set[Owner] = set()

    def add_host(self, inspector: Inspector) -> None:
        if not inspector.kernel.dry:
            raise HardpointError("the debugger never attaches to a live game. Leave out `live`, or debug a journal.")
        inspector.on_start = partial(self.add_subject, inspector=inspector)
        inspector.on_failure = partial(self.at_failure, inspector=inspector)
        inspector.kernel.events.listen(partial(self._hear, inspector))
        self.tracker.add_host(inspector)

    def add_subject(self, subject: Subject, inspector: Inspector | None = None) -> None:
        self._followers = {each: f for each, f in self._followers.items() if not (each.owner and each.owner.closing)}
        at_line = partial(self._at_line, subject)
        if isinstance(subject, LuaSubject) and inspector:
            attempt = partial(self.tracker.attempt, subject, inspector)
            self._followers[subject] = LuaFollower(subject, at_line, self._compiled, attempt)
        elif isinstance(subject, PythonSubject):
            self._followers[subject] = PythonFollower(subject, at_line)
        with self.tracker.held():
            self._editor.loaded(list(subject.scripts.values()))
            self._editor.wait_for_editor()

    def step_over(self, out: bool) -> None:
        calls = self.tracker.calls
        self.step = StepEnd(len(calls), self._followers[calls[-1].subject].depth() - out)

    def at_failure(self, failure: Failure, inspector: Inspector | None = None) -> None:
        if failure.reported_as:
            self._examined.add(failure.reported_as)
        if self._stops_at_failure((failure.subject, failure.fault.place)):
            with self.tracker.held():
                frames, blamed = failure.frames(), failure.blamed()
                stop = self._stop_here("exception", AFTER_EVERY_LINE, frames, inspector)
                index = next((n for n, each in enumerate(frames) if blamed and each is blamed[0]), 0)
                self._stop(stop._replace(failure=str(failure.fault), blamed=index))
        self._cross()  # a DCS script runs on after an error that it has caught

    def _hear(self, inspector: Inspector, emitted: Emitted) -> None:
        """Some failures, such as a file that does not compile, leave no frames."""
        if not isinstance(failed := emitted.data, ModFailed) or self.tracker.is_held:
            return
        if failed.mod in self._examined:
            self._examined.remove(failed.mod)
        elif self._stops_at_failure(None):
            with self.tracker.held():
                self._editor.wait_for_editor()
                known = [each for each in inspector.subjects.values() if failed.file in each.scripts]
                subject = known[-1] if known and failed.phase == "limit" else Subject(failed.mod, inspector.compiled)
                frame = StackFrame(subject, failed.file or "", failed.line or 0, failed.mod, {}, {})
                if self.on_failures:
                    stop = self._stop_here("exception", AFTER_EVERY_LINE, [frame], inspector)
                    self._stop(stop._replace(failure=failed.message))

    def _stops_at_failure(self, key: tuple[Subject, Place | None] | None) -> bool:
        """Once for each line, as they are reported."""
        if self.tracker.is_held or self.tracker.frame < self.tracker.wakes_at:
            return False
        if self.goal:
            is_there = self._position(AFTER_EVERY_LINE) >= self.goal.position
        else:
            is_there = self.on_failures and self.has_begun and key not in self._failed_at
        if is_there and key:
            self._failed_at.add(key)
        return is_there

    def _at_frame(self) -> None:
        tracker = self.tracker
        while self._given_time:
            budget = self._given_time.pop().budget
            budget.set_starting(budget.starting)
        if self._editor.has_requests:
            with tracker.held():
                self._editor.answer_requests()
        if tracker.calls:  # a test's, which is playing its game
            self._at_crossing()
        elif self.pause_asked_at is not None:
            tracker.wake()
            if time.monotonic() > self.pause_asked_at + PAUSE_SECONDS:
                self._stop_between_frames("pause")
        elif self.goal and self.goal.reason == "pause" and self._position(0) == self.goal.position:
            tracker.wake()
            self._stop_between_frames("pause")

    def _stop_between_frames(self, reason: str) -> None:
        hosts = self.tracker.inspectors
        running = [each for host in hosts for each in host.subjects.values() if each.owner and each.owner.alive]
        frames = [StackFrame(each, "", 0, f"{each.id}, between frames", {}, {}) for each in running]
        frames = frames or [StackFrame(Subject("", {}), "", 0, "between frames", {}, {})]
        with self.tracker.held():
            self._stop(Stop(reason, self._position(0), frames, hosts[-1] if hosts else None))

    def _at_crossing(self) -> None:
        if self._python_followed:
            self._python_followed.stop_following()
            self._python_followed = None
        if self._editor.has_requests:
            with self.tracker.held():
                self._editor.answer_requests()
        calls = self.tracker.calls
        if self.step and len(calls) < self.step.calls:
            self.step = STEP_IN
        if calls:
            self._follow(calls[-1].subject)

    def _follow(self, subject: Subject) -> None:
        follower, reach = self._followers[subject], self._reach(subject)
        if reach is None:
            follower.stop_following()
            return
        for call in self.tracker.calls:  # the outermost mod pays for the others
            if (owner := call.subject.owner) and owner.budget.allowance < FOLLOWED_SECONDS:
                owner.budget.allowance = FOLLOWED_SECONDS
                self._given_time.add(owner)
        self._python_followed = follower if isinstance(follower, PythonFollower) else None
        follower.follow(reach, self._breakpoints.lines_in(subject))

    def _reach(self, subject: Subject) -> Reach | None:
        goal, step = self.goal, self.step
        if self.pause_asked_at is not None or step is STEP_IN:
            return "all"
        if step and step.calls == len(self.tracker.calls):
            return "on the stack"
        if goal and self._position(AFTER_EVERY_LINE) > goal.position:
            return "all"
        if goal and goal.search == "handler":
            return "listed" if subject.id == goal.mod else None
        wants_breakpoints = goal.search == "breakpoint" if goal else self.has_begun
        return "listed" if wants_breakpoints and self._breakpoints.lines_in(subject) else None

    def _at_line(self, subject: Subject, file: str, line: int, nth: int) -> None:
        tracker, script = self.tracker, subject.scripts.get(file)
        if tracker.is_held or not tracker.calls or tracker.calls[-1].subject is not subject:
            return
        if self._editor.has_requests:
            with tracker.held():
                self._editor.answer_requests()
                self._follow_on(subject)
        placed = self._breakpoints.in_script(script).get(line) if script else None
        if self.pause_asked_at is not None:
            reason = "pause"
        elif self.goal:
            reason = self._on_the_way(self.goal, subject, nth, placed)
        else:
            reason = "step" if self.step and self._step_ends(self.step, subject) else ""
        hit = self._hits(placed, logging=True) if placed and self.has_begun and not self.goal else None
        if reason or hit:
            with tracker.held():
                self._stop(
                    self._stop_here(reason or "breakpoint", nth, [], tracker.calls[-1].inspector)._replace(hit=hit)
                )
                self._follow_on(subject)

    def _follow_on(self, subject: Subject) -> None:
        """To the next crossing, even if nothing is wanted now: a later stop must know how many lines have run."""
        self._followers[subject].follow(self._reach(subject) or "listed", self._breakpoints.lines_in(subject))

    def _step_ends(self, step: StepEnd, subject: Subject) -> bool:
        calls = len(self.tracker.calls)
        return calls < step.calls or (calls == step.calls and self._followers[subject].depth() <= step.depth)

    def _on_the_way(self, goal: Goal, subject: Subject, nth: int, placed: list[NumberedBreakpoint] | None) -> str:
        """The reason to stop, once it is there."""
        position, call = self._position(nth), self.tracker.calls[-1]
        if position >= goal.position:
            return goal.reason
        if goal.search == "breakpoint" and placed and self._hits(placed, logging=False):
            self._found = position
        elif goal.search == "handler" and subject.id == goal.mod and call.is_handler:
            self._found = position if position == call.start._replace(line=1) else self._found
        return ""

    def _hits(self, placed: list[NumberedBreakpoint], logging: bool) -> list[int]:
        with self.tracker.held():
            needs_frame = any(each.condition or each.log_message for _, each in placed)
            return hits(placed, self.tracker.running_frames(1) if needs_frame else [], self._editor.say, logging)

    def _compiled(self, script: Script) -> None:
        with self.tracker.held():
            self._editor.loaded([script])
        self._cross()  # it may have breakpoints

    def _cross(self) -> None:
        if self.tracker.calls and not self.tracker.is_held:
            self.tracker.crossing += 1
            self._at_crossing()

    def _position(self, nth: int) -> RunPosition:
        return RunPosition(self.tracker.frame, self.tracker.crossing, nth)

    def _stop_here(self, reason: str, nth: int, failed: list[StackFrame], inspector: Inspector | None) -> Stop:
        calls = [*self.tracker.calls, *filter(None, [self.tracker.failed_call])]
        handler = next((each for each in reversed(calls) if each.is_handler), calls[0] if calls else None)
        return Stop(reason, self._position(nth), failed, inspector, handler)

    def _stop(self, stop: Stop) -> None:
        goal, self.goal, self.step = self.goal, None, None
        is_paused, self.pause_asked_at = self.pause_asked_at is not None, None
        if goal and goal.search and not is_paused:
            if self._found:
                self._editor.go_back(Goal(self._found, "step" if goal.search == "handler" else "breakpoint"))
            self._editor.say(f"No {goal.search} comes before this.")
        self.has_begun |= goal is not None
        if stop.handler:
            went_to_start = goal is not None and goal.position == stop.handler.start
            stop = stop._replace(is_at_start=went_to_start or stop.position == stop.handler.start._replace(line=1))
        self._editor.stop(stop)
