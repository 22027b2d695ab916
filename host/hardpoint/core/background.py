"""Work that a mod runs off the frame. Its outcome comes back through the door."""

import inspect
import sys
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from functools import partial
from traceback import walk_stack
from typing import NamedTuple

from hardpoint.core.door import Door
from hardpoint.core.errors import BadValue, HardpointError, LimitExceeded, Place, ScriptError
from hardpoint.core.faults import locate, place_of
from hardpoint.core.lifeline import Lifeline
from hardpoint.core.ownership import Owner
from hardpoint.core.records import Record
from hardpoint.core.runner import Runner, Task
from hardpoint.core.trial import Trial
from hardpoint.core.values.plain import copy_large, valid_text
from hardpoint.core.workers import Workers

MOST_UNFINISHED = 100
STOP_SECONDS = 2.0
DRY_SECONDS = 10.0


class Outcome(Record, frozen=True):
    mod: str
    key: str
    """The function's name and a count, which are the same each time that a run is repeated."""
    result: object = None
    error: str | None = None
    file: str | None = None
    line: int | None = None
    traceback: str = ""


class _Work(NamedTuple):
    owner: Owner
    key: str
    function: Callable[[], object]
    done: Callable[..., object] | None
    place: Place | None


class Background:
    def __init__(
        self, runner: Runner, door: Door, trial: Trial, warn: Callable[[Owner, str], None], lifeline: Lifeline
    ) -> None:
        self.workers = Workers(lifeline)
        self.held: deque[_Work] = deque()
        """A dry host's work, which waits for `run_held`."""
        self._runner = runner
        self._trial = trial
        self._warn = warn
        self._door = door
        self._send = partial(door.send, door.add(runner.host, "background", Outcome, self._receive))
        self._begun: Counter[tuple[str, str]] = Counter()
        self._unfinished: dict[str, dict[str, _Work]] = {}

    def add(self, owner: Owner, function: Callable[[], object], done: Callable[..., object] | None, hold: bool) -> None:
        owner.check_alive()
        unfinished = self._unfinished.setdefault(owner.id, {})
        if len(unfinished) >= MOST_UNFINISHED:
            raise HardpointError(
                f"{owner.id} already has {MOST_UNFINISHED} pieces of background work unfinished, which is the most. "
                "Begin the next from `done`, or do more in each."
            )
        name = _name(function)
        self._begun[owner.id, name] += 1
        key = f"{name} #{self._begun[owner.id, name]}"
        work = unfinished[key] = _Work(owner, key, function, done, _calling_line(owner) or place_of(function))
        begin = partial(self.held.append, work) if hold else partial(self._start, work)
        self._trial.join(commit=begin, undo=partial(self._abandon, work))

    def run_held(self) -> None:
        """One at a time and between frames, so that the order repeats. The caller must not have the turn."""
        for _ in range(len(self.held)):  # work that begins more work must not stop the clock
            work = self.held.popleft()
            if not self.workers.run(work.owner.id, partial(self._run, work), DRY_SECONDS):
                text = f"the background work {work.key} has not ended in {DRY_SECONDS:g} s; the clock moves on."
                self._runner.call_in_turn(self._runner.host, partial(self._warn, work.owner, text))

    def close(self) -> None:
        """Wait briefly, and give up the turn meanwhile, since the work may be waiting for it."""
        if not any(self._unfinished.values()):
            return
        while self.held:
            self._start(self.held.popleft())
        self._runner.turns.give_back()
        try:
            late = self.workers.close(STOP_SECONDS)
        finally:
            self._runner.turns.take()
        for mod in late:
            self._warn(self._runner.host, f"{mod}'s background work did not end within {STOP_SECONDS:g} s of the stop.")

    def _start(self, work: _Work) -> None:
        try:
            self.workers.start(work.owner.id, partial(self._run, work))
        except RuntimeError as error:  # the system has no thread to give
            self._send(_failed(work, error))

    def _abandon(self, work: _Work) -> None:
        if work.done and work.owner.alive:  # a service that the failed start called
            self._send(_failed(work, HardpointError("the work was not run, since the start that caused it failed.")))
        else:
            del self._unfinished[work.owner.id][work.key]

    def _run(self, work: _Work) -> None:
        try:
            result = work.function()
            if inspect.isawaitable(result):
                result = _await(result)
            outcome = Outcome(work.owner.id, work.key, _plain(result) if work.done else None)
        except BaseException as error:
            told_to_end = not work.owner.alive and isinstance(error, HardpointError | LimitExceeded)
            outcome = Outcome(work.owner.id, work.key) if told_to_end else _failed(work, error)
        self._send(outcome)

    def _receive(self, outcome: Outcome) -> str | None:
        work = self._unfinished.get(outcome.mod, {}).pop(outcome.key, None)
        if work is None:
            return f"a result of {outcome.mod}'s background work"
        if work.done and work.owner.alive:
            # The journal is written later, by when the mod may have changed what it was given.
            result = _plain(outcome.result) if self._door.recording else outcome.result
            self._runner.run_each([Task(work.owner, partial(work.done, result, outcome.error))])
        elif outcome.error is not None:
            place = Place(outcome.file, outcome.line) if outcome.file else work.place
            fault = ScriptError(outcome.error, place, outcome.traceback)
            self._runner.report_once(work.owner, fault, place, f"the background work {_name(work.function)}")
        return None


def _name(function: object) -> str:
    while isinstance(function, partial):
        function = function.func
    return getattr(function, "__qualname__", type(function).__qualname__)


def _calling_line(owner: Owner) -> Place | None:
    places = (Place(frame.f_code.co_filename, line) for frame, line in walk_stack(sys._getframe()))
    return next((place for place in places if place.file in owner.errors.files), None)


def _await(awaitable: Awaitable[object]) -> object:
    import asyncio  # slow to import, and most hosts never need it

    return asyncio.run(asyncio.wait_for(awaitable, None))


def _plain(result: object) -> object:
    try:
        return copy_large([result])[0]
    except BadValue as error:
        raise BadValue(error.problem, "background: result", *error.path[1:]) from None


def _failed(work: _Work, error: BaseException) -> Outcome:
    fault = locate(error, work.owner)
    file, line = fault.place or (None, None)
    return Outcome(work.owner.id, work.key, None, valid_text(fault.problem), file, line, valid_text(fault.traceback))
