"""Follows a run from call to call, and knows how far it has come in a way that any replay of it can find again."""

import contextlib
import math
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from traceback import walk_stack
from types import FrameType
from typing import Any, NamedTuple

from hardpoint.core.ownership import Owner
from hardpoint.core.runner import NO_ARGUMENT, Task
from hardpoint.inspection.inspector import Inspector
from hardpoint.inspection.subjects import StackFrame, Subject

MOST_FRAMES = 500


class RunPosition(NamedTuple):
    """A crossing is a call into a mod, or its return. From one to the next, all lines are followed or none are."""

    frame: int
    crossing: int
    line: int = 0


class Call(NamedTuple):
    subject: Subject
    inspector: Inspector | None
    start: RunPosition
    is_handler: bool
    """Or else it serves another's call."""


class CallTracker:
    def __init__(self, on_frame: Callable[[], None], on_crossing: Callable[[], None]) -> None:
        self.frame = self.crossing = 0
        self.calls: list[Call] = []
        self.failed_call: Call | None = None
        """The one that has just ended with an error."""
        self.inspectors: list[Inspector] = []
        """One for each host."""
        self.is_held = False
        """While the debugger itself is at work, nothing is counted."""
        self.wakes_at: float = 0
        """The first frame whose calls are followed. Those before it run at full speed."""
        self._on_frame, self._on_crossing = on_frame, on_crossing
        self._asleep: list[Inspector] = []
        self._thread = threading.get_ident()

    def add_host(self, inspector: Inspector) -> None:
        runner, new_frame = inspector.kernel.runner, inspector.kernel.runner.new_frame

        def counted() -> None:
            new_frame()
            if not self.is_held:
                self.frame += 1
                self.crossing = 0
                self._on_frame()
                if self._asleep and self.frame >= self.wakes_at:
                    self.wake()

        runner.new_frame = counted  # type: ignore[method-assign]
        self.inspectors = [each for each in self.inspectors if each.kernel.host.alive] + [inspector]
        self._asleep.append(inspector)
        if self.frame >= self.wakes_at:
            self.wake()

    def sleep(self) -> None:
        """Before any host has opened."""
        self.wakes_at = math.inf

    def wake(self) -> None:
        """Between frames."""
        self.wakes_at = min(self.wakes_at, self.frame)
        while self._asleep:
            runner = (inspector := self._asleep.pop()).kernel.runner
            runner.run_each = partial(self._run_each, inspector, runner.run_each)  # type: ignore[method-assign]
            runner.call = partial(self._call, inspector, runner.call)  # type: ignore[method-assign]

    def enter(self, subject: Subject, inspector: Inspector | None, is_handler: bool) -> None:
        self.crossing += 1
        self.failed_call = None
        self.calls.append(Call(subject, inspector, RunPosition(self.frame, self.crossing), is_handler))
        self._on_crossing()

    def leave(self) -> Call:
        self.crossing += 1
        call, self.failed_call = self.calls.pop(), None
        self._on_crossing()
        return call

    def attempt(self, subject: Subject, inspector: Inspector, begins: bool) -> None:
        """A DCS script's handler is called from within Lua."""
        if self.calls and not self.is_held:
            self.enter(subject, inspector, True) if begins else self.leave()

    def running_frames(self, most: int = MOST_FRAMES) -> list[StackFrame]:
        """Innermost first, in both languages."""
        # Without this function's own frame, whose circle would keep Lua's values until Python next collects.
        python_stack, found = [frame for frame, _ in walk_stack(sys._getframe(1))], dict[FrameType, list[StackFrame]]()
        for subject in {call.subject for call in self.calls}:
            found |= subject.running_frames(python_stack, most)
        return [frame for each in python_stack for frame in found.get(each, ())][:most]

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        was_held, self.is_held = self.is_held, True
        try:
            with contextlib.ExitStack() as runners:
                for inspector in self.inspectors:
                    runners.enter_context(inspector.kernel.runner.held())
                yield
        finally:
            self.is_held = was_held

    def _followed(self, inspector: Inspector, owner: Owner) -> Subject | None:
        is_followed = owner.limits and owner.alive and not self.is_held and threading.get_ident() == self._thread
        return inspector.subjects.get(owner) if is_followed else None

    def _leave_to(self, depth: int) -> Call:
        """A limit can unwind a DCS script past the end of its attempt."""
        del self.calls[depth + 1 :]
        return self.leave()

    def _run_each(
        self, inspector: Inspector, run_each: Callable[..., None], tasks: Iterable[Task], argument: Any = NO_ARGUMENT
    ) -> None:
        def one_by_one() -> Iterator[Task]:
            for task in tasks:
                if subject := self._followed(inspector, task.owner):
                    depth = len(self.calls)
                    self.enter(subject, inspector, True)
                    yield task
                    self._leave_to(depth)
                else:
                    yield task

        run_each(one_by_one(), argument)

    def _call(
        self,
        inspector: Inspector,
        call: Callable[..., Any],
        owner: Owner,
        function: Callable[..., Any],
        args: Sequence[Any],
        caller: Owner | None = None,
    ) -> Any:
        if (subject := self._followed(inspector, owner)) is None:
            return call(owner, function, args, caller)
        depth = len(self.calls)
        self.enter(subject, inspector, caller is None)
        try:
            result = call(owner, function, args, caller)
        except BaseException:
            self.failed_call = self._leave_to(depth)
            raise
        self._leave_to(depth)
        return result
