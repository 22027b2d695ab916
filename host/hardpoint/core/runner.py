"""Runs mods' code: one mod at a time, isolated, and on that mod's time."""

import sys
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from threading import get_ident
from time import perf_counter, thread_time
from traceback import walk_stack
from typing import Any

from hardpoint.core import lazy_imports
from hardpoint.core.errors import HardpointError, LimitExceeded, Place, ScriptError
from hardpoint.core.faults import failure, is_ctrl_c, locate, place_of
from hardpoint.core.lifeline import BEAT, OUT_OF_MEMORY, RUNNING, Lifeline
from hardpoint.core.ownership import Owner
from hardpoint.core.records import ModFailed
from hardpoint.core.turns import Turns

FREE_SECONDS = 0.0005
"""The start of a frame is not counted against any limit, which spares most frames the bookkeeping."""
CPU_STEP = 1 / 64 if sys.platform == "win32" else 0.0
"""Windows counts a thread's processor time in steps of this many seconds."""
MOST_BEATS = 100_000
"""In one frame, so that an endless chain of events is still a freeze."""
NO_ARGUMENT: Any = object()


def _skip(*_: object) -> None:
    pass


class Task:
    """A function that the host calls for its owner."""

    __slots__ = ("function", "owner")

    def __init__(self, owner: Owner, function: Callable[..., object]) -> None:
        self.owner = owner
        self.function = function

    @property
    def cancelled(self) -> bool:
        return self.function is _skip

    def cancel(self) -> None:
        self.function = _skip

    def label(self) -> str | None:
        """What a profile calls it, if it has a name of its own."""
        return None

    def handling(self) -> str | None:
        """What a failure in it is said to have been handling."""
        return None


class Runner:
    def __init__(self, host: Owner, report: Callable[[ModFailed], None], lifeline: Lifeline) -> None:
        self.host = host
        self.current = host
        self.caller: Owner | None = None
        """Inside a service call, who made it."""
        self.frame = 0
        self.turns = Turns()
        self.thread, self.cpu_clock = get_ident(), _cpu_clock()
        self.called_at = 0.0
        """When the running mod was called, moved on by any time that is not held against it."""
        self.is_held = False
        self.on_error: Callable[[Owner, BaseException, bool], None] = _skip
        """Hears what a mod has raised, and whether that goes on to the caller of its service."""
        self._payer: Owner | None = None
        """The outermost mod, while it has called into other code."""
        self._report = report
        self._page = lifeline.page
        self._counted_from = self._cpu_read_at = self._cpu = self._spare_cpu = 0.0
        lazy_imports.runners.add(self)

    @property
    def payer(self) -> Owner | None:
        return self._payer

    @property
    def nested(self) -> bool:
        """Whether a mod further out is paying for this call."""
        return self._payer is not None

    def new_frame(self) -> None:
        """Give every mod its whole allowance again."""
        self._page[BEAT] = self.frame = self.frame + 1
        now = perf_counter()
        self._counted_from = now + FREE_SECONDS
        if self.thread != get_ident():
            self.thread, self.cpu_clock, self._cpu_read_at = get_ident(), _cpu_clock(), 0.0
        if now > self._cpu_read_at + FREE_SECONDS:
            self._read_cpu(now)

    def beat(self) -> None:
        """Tell the supervisor that a long frame is getting on."""
        if self._page[BEAT] < self.frame + MOST_BEATS:
            self._page[BEAT] += 1

    def run_each(self, tasks: Iterable[Task], argument: Any = NO_ARGUMENT) -> None:
        """Call every task, whatever each one raises. This is the host's hottest loop."""
        now, counted_from, page = perf_counter(), self._counted_from, self._page
        if now > counted_from:
            self._read_cpu(now)
        try:
            for task in tasks:
                self.current = owner = task.owner
                if owner.alive:
                    self.called_at, page[RUNNING] = now, owner.number
                    function = task.function
                    try:
                        if argument is NO_ARGUMENT:
                            function()
                        else:
                            function(argument)
                    except BaseException as error:
                        self.fail(owner, error, function, task.handling())
                    if self.turns.lenders:
                        self.turns.reclaim()
                    began, now = now, perf_counter()
                    owner.budget.seconds += now - began
                    if now > counted_from:
                        self._charge(task, function, now)
        finally:
            self.current, page[RUNNING] = self.host, 0

    def call(self, owner: Owner, function: Callable[..., Any], args: Sequence[Any], caller: Owner | None = None) -> Any:
        """Call into `owner` from other code, and let errors through.

        The outermost mod pays for the time. A mod further in has its whole allowance for each call, so
        that one mod cannot use up another's by calling it in a loop.
        """
        outer, outer_caller, payer = self.current, self.caller, self._payer
        if outer.limits:
            if perf_counter() > self._counted_from:
                self.check()
            self._payer = payer or outer
        self.current, self.caller = owner, caller
        try:
            return self._timed(owner, function, args) if owner.limits else function(*args)
        finally:
            self.current, self.caller, self._payer = outer, outer_caller, payer

    def call_in_turn(self, owner: Owner, function: Callable[[], Any], harmless: bool = False) -> Any:
        """Call as `owner` from any thread. The events that it causes wait for the frame's own thread.

        A `harmless` call does not wait for another mod's handler, which may itself be waiting for the caller's lock.
        """
        turns, me = self.turns, get_ident()
        turns.reclaim()
        if turns.holder == me:
            return function()
        own_files = {frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe())}
        turns.take(partial(self._lending_files, owner, own_files, harmless))
        who = self.current, self.caller, self._payer, self.thread, self.cpu_clock
        when = self.called_at, self._cpu_read_at, self._cpu
        try:
            # As its own payer, it has a whole allowance for this call, and the frame's is untouched.
            self.current, self.caller, self._payer, self.thread, self.cpu_clock = owner, None, owner, me, _cpu_clock()
            self.called_at = self._cpu_read_at = perf_counter()
            self._cpu = thread_time()
            return function()
        finally:
            self.current, self.caller, self._payer, self.thread, self.cpu_clock = who
            self.called_at, self._cpu_read_at, self._cpu = when
            turns.give_back()

    def isolated(self, owner: Owner, function: Callable[..., object]) -> Callable[..., None]:
        """A plugin's `function`, made safe to call in the middle of the host's own work: its errors are reported."""

        def call(*args: object) -> None:
            try:
                function(*args)
            except BaseException as error:
                self.fail(owner, error, function)

        return call

    @contextmanager
    def held(self) -> Iterator[None]:
        """The time within it is not held against the mods that are running."""
        was_held, cpu, began, self.is_held = self.is_held, self._cpu, thread_time(), True
        try:
            yield
        finally:
            self.is_held, self._cpu = was_held, cpu + thread_time() - began

    def check(self) -> None:
        """Raise if the running mod has been stopped or is out of time."""
        owner = self.current
        if not owner.alive:
            owner.check_alive()
        if owner.limits is None:
            return
        earlier = owner.budget.spent if owner.budget.frame == self.frame and not self._payer else 0.0
        over = earlier + perf_counter() - self.called_at - owner.budget.allowance
        if over > 0:
            # A busy or suspended machine is not the mod's fault, so the processor time must bear it out.
            unproven = owner.budget.allowance - earlier - (thread_time() - self._cpu)
            if unproven <= 0:
                owner.exceed_time()
            self.called_at += over + unproven

    def fail(
        self, owner: Owner, error: BaseException, function: Callable[..., object], handling: str | None = None
    ) -> None:
        """Report what a callback raised, unless it is a Ctrl-C or a limit."""
        self.turns.reclaim()
        if is_ctrl_c(error, owner):
            raise error
        if isinstance(error, MemoryError):  # the host itself may be the next to lack memory
            self._page[OUT_OF_MEMORY] = owner.number
        self.on_error(owner, error, False)
        if isinstance(error, LimitExceeded):
            _locate_breach(owner, error, function, handling)
            return
        fault = locate(error, owner)
        self.report_once(owner, fault, fault.place or place_of(function), handling)

    def report_once(self, owner: Owner, fault: ScriptError, place: Place | None, handling: str | None) -> None:
        """Once for each line, after which repeats are only counted."""
        if owner.errors.count(place) == 1:
            fault = ScriptError(fault.problem, place, fault.traceback)
            fault.handling = handling
            self._report(failure(owner.id, "callback", fault))

    def _lending_files(self, owner: Owner, own_files: set[str], harmless: bool) -> Container[str]:
        """The running mod's files, if the waiting thread is that mod's."""
        current = self.current
        lends = harmless or current is owner or not own_files.isdisjoint(current.errors.files)
        return current.errors.files if lends else ()

    def _read_cpu(self, now: float) -> float:
        """The most processor time that this thread can have had since the last reading."""
        if (passed := now - self._cpu_read_at) < FREE_SECONDS:  # too little to be worth a system call
            return passed
        before, self._cpu_read_at, self._cpu = self._cpu, now, thread_time()
        return self._cpu - before

    def _used(self, now: float) -> float:
        """The running call's time. What it leaves of a step goes to the next calls, or short ones would seem free."""
        cpu = self._read_cpu(now) + self._spare_cpu
        used = min(now - self.called_at, cpu)
        self._spare_cpu = min(cpu - used, CPU_STEP)
        return used

    def _timed(self, owner: Owner, function: Callable[..., Any], args: Sequence[Any]) -> Any:
        outer_called_at = self.called_at
        owner.budget.calls_in += 1
        outer_number, self._page[RUNNING] = self._page[RUNNING], owner.number
        self.called_at = began = perf_counter()
        if not self._payer and began > self._counted_from:
            self._read_cpu(began)
        try:
            try:
                result = function(*args)
            finally:
                if self.turns.lenders:
                    self.turns.reclaim()
            self.check()
            return result
        except LimitExceeded as error:
            _locate_breach(owner, error, function)
            raise
        finally:
            now, self._page[RUNNING] = perf_counter(), outer_number
            if not self._payer:
                owner.budget.seconds += now - began
                owner.budget.spend(self.frame, self._used(now))
            self.called_at = outer_called_at if owner.alive else outer_called_at + now - began

    def _charge(self, task: Task, function: Callable[..., object], now: float) -> None:
        owner, used = task.owner, self._used(now)
        if owner.limits and owner.budget.spend(self.frame, used) > owner.budget.allowance:
            try:
                owner.check_alive()
                owner.exceed_time()
            except (LimitExceeded, HardpointError) as error:
                _locate_breach(owner, error, function, task.handling())


def _cpu_clock() -> int | None:
    """By which another thread can read this one's processor time."""
    return time.pthread_getcpuclockid(get_ident()) if hasattr(time, "pthread_getcpuclockid") else None


def _locate_breach(
    owner: Owner, error: BaseException, function: Callable[..., object], handling: str | None = None
) -> None:
    if breach := owner.breach:
        breach.place = breach.place or locate(error, owner).place or place_of(function)
        breach.handling = breach.handling or handling
