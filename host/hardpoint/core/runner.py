"""Runs mods' code: one mod at a time, isolated, and on that mod's time."""

from collections.abc import Callable, Iterable, Sequence
from threading import get_ident
from time import perf_counter, thread_time
from typing import Any

from hardpoint.core.errors import HardpointError, LimitExceeded, ScriptError
from hardpoint.core.faults import failure, locate, place_of
from hardpoint.core.ownership import Owner
from hardpoint.core.records import ModFailed

MAX_DISTINCT_ERRORS = 100
FREE_SECONDS = 0.0005
"""The start of a frame is not counted against any limit, which spares most frames the bookkeeping."""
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


class Runner:
    def __init__(self, host: Owner, report: Callable[[ModFailed], None]) -> None:
        self.host = host
        self.current = host
        self.caller: Owner | None = None
        """Inside a service call, who made it."""
        self.frame = 0
        self.thread = get_ident()
        self.called_at = 0.0
        """When the running mod was called, moved on by any time that is not held against it."""
        self._payer: Owner | None = None
        """The outermost mod, while it has called into other code."""
        self._report = report
        self._counted_from = self._cpu_read_at = self._cpu = 0.0

    @property
    def nested(self) -> bool:
        """Whether a mod further out is paying for this call."""
        return self._payer is not None

    def new_frame(self) -> None:
        """Give every mod its whole allowance again."""
        self.frame += 1
        self.thread = get_ident()
        now = perf_counter()
        self._counted_from = now + FREE_SECONDS
        if now > self._cpu_read_at + FREE_SECONDS:
            self._cpu_read_at, self._cpu = now, thread_time()

    def run_each(self, tasks: Iterable[Task], argument: Any = NO_ARGUMENT) -> None:
        """Call every task, whatever each one raises. This is the host's hottest loop."""
        clock, counted_from, given = perf_counter, self._counted_from, argument is not NO_ARGUMENT
        now = clock()
        try:
            for task in tasks:
                self.current = owner = task.owner
                if owner.alive:
                    self.called_at = now
                    function = task.function
                    try:
                        function(argument) if given else function()
                    except BaseException as error:
                        self.fail(owner, error, function)
                    owner.seconds -= now - (now := clock())
                    if now > counted_from and owner.limits:
                        self._charge(owner, function, now)
        finally:
            self.current = self.host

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

    def check(self) -> None:
        """Raise if the running mod has been stopped or is out of time."""
        owner = self.current
        if not owner.alive:
            owner.check_alive()
        if owner.limits is None:
            return
        earlier = owner.spent if owner.frame == self.frame and not self._payer else 0.0
        over = earlier + perf_counter() - self.called_at - owner.allowance
        if over > 0:
            # A busy or suspended machine is not the mod's fault, so the processor time must bear it out.
            unproven = owner.allowance - (thread_time() - self._cpu)
            if unproven <= 0:
                owner.exceed_time()
            self.called_at += over + unproven

    def fail(self, owner: Owner, error: BaseException, function: Callable[..., object]) -> None:
        """Report what a callback raised: once for each line, after which repeats are only counted."""
        if isinstance(error, KeyboardInterrupt):
            raise error
        if isinstance(error, LimitExceeded):
            _locate_breach(owner, error, function)
            return
        fault = locate(error, owner)
        if fault.place is None:
            fault = ScriptError(fault.problem, place_of(function), fault.traceback)
        key = fault.place if len(owner.errors) < MAX_DISTINCT_ERRORS or fault.place in owner.errors else None
        owner.errors[key] += 1
        if owner.errors[key] == 1:
            self._report(failure(owner.id, "callback", fault))

    def _timed(self, owner: Owner, function: Callable[..., Any], args: Sequence[Any]) -> Any:
        outer_called_at = self.called_at
        owner.calls_in += 1
        self.called_at = began = perf_counter()
        try:
            result = function(*args)
            self.check()
            return result
        except LimitExceeded as error:
            _locate_breach(owner, error, function)
            raise
        finally:
            now = perf_counter()
            if not self._payer:
                owner.seconds += now - began
                owner.spend(self.frame, now - self.called_at)
            self.called_at = outer_called_at if owner.alive else outer_called_at + now - began

    def _charge(self, owner: Owner, function: Callable[..., object], now: float) -> None:
        if owner.spend(self.frame, now - self.called_at) > owner.allowance:
            self.called_at = now
            try:
                self.check()
            except (LimitExceeded, HardpointError) as error:
                _locate_breach(owner, error, function)
            owner.spent -= self.called_at - now


def _locate_breach(owner: Owner, error: BaseException, function: Callable[..., object]) -> None:
    if owner.breach and owner.breach.place is None:
        owner.breach.place = locate(error, owner).place or place_of(function)
