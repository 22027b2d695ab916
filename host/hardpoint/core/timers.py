"""Timers on the host's clock."""

import heapq
import itertools
from collections.abc import Callable, Iterator
from functools import partial

from hardpoint.core.clock import Clock
from hardpoint.core.ownership import Claim, Handle, Owner
from hardpoint.core.runner import Runner, Task


def _microseconds(seconds: float) -> int:
    """Whole numbers, so that 0.1 + 0.2 and 0.3 are due together."""
    return round(seconds * 1e6)


class _Timer(Task):
    __slots__ = ("claim", "period", "repeats", "runs", "start")
    claim: Claim
    start: float
    period: float
    repeats: bool
    runs: int

    def label(self) -> str:
        return f"every {self.period:g} s" if self.repeats else "after"

    def handling(self) -> str:
        return f"the timer {'every' if self.repeats else 'after'} {self.period:g} s"


class Timers:
    def __init__(self, clock: Clock, runner: Runner) -> None:
        self._clock = clock
        self._runner = runner
        self._heap: list[tuple[int, int, _Timer]] = []
        self._order = itertools.count()
        self._cancelled = 0

    def add(self, owner: Owner, seconds: float, function: Callable[[], object], repeats: bool) -> Handle:
        timer = _Timer(owner, function)
        timer.start, timer.period, timer.repeats, timer.runs = self._clock.now, seconds, repeats, 0
        timer.claim = owner.claim("timers", partial(self._cancel, timer))
        # Never within this tick, or a timer that sets itself again with no delay would hold the frame.
        due = max(_microseconds(timer.start + seconds), self._horizon() + 1)
        heapq.heappush(self._heap, (due, next(self._order), timer))
        return Handle(timer.claim.cancel)

    def run_due(self) -> None:
        # Most ticks have nothing due, and are spared the rounding.
        if self._heap and self._heap[0][0] < self._clock.now * 1e6 + 2:
            self._runner.run_each(self._due())

    def postpone(self, seconds: float) -> None:
        self._heap[:] = [(due + _microseconds(seconds), order, timer) for due, order, timer in self._heap]
        for _, _, timer in self._heap:
            timer.start += seconds

    def backdate(self, owner: Owner, start: float) -> None:
        """As if that owner had set its timers at `start`, and those due since had run."""
        passed = self._horizon() - _microseconds(start)
        for index, (_, order, timer) in enumerate(self._heap):
            if timer.owner is owner:
                timer.start, timer.runs = start, passed // max(1, _microseconds(timer.period))
                self._heap[index] = _microseconds(start + (timer.runs + 1) * timer.period), order, timer
        heapq.heapify(self._heap)
        for timer in [each for _, _, each in self._heap if each.owner is owner and each.runs and not each.repeats]:
            timer.claim.cancel()

    def _horizon(self) -> int:
        return _microseconds(self._clock.now) + 1

    def _due(self) -> Iterator[Task]:
        heap, horizon = self._heap, self._horizon()
        while heap and heap[0][0] <= horizon:
            _, order, timer = heapq.heappop(heap)
            if timer.cancelled or not timer.owner.alive:
                continue
            if timer.repeats:
                timer.runs += 1
                due = _microseconds(timer.start + (timer.runs + 1) * timer.period)
                heapq.heappush(heap, (due, order, timer))
                yield timer
            else:
                timer.claim.release()
                yield timer
                timer.cancel()

    def _cancel(self, timer: _Timer) -> None:
        timer.cancel()
        self._cancelled += 1
        if self._cancelled > len(self._heap) // 2:
            self._heap[:] = [entry for entry in self._heap if not entry[2].cancelled]
            heapq.heapify(self._heap)
            self._cancelled = 0
