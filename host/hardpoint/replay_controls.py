"""How whoever watches a replay steers it and looks into it. It is `hp.admin.replay`."""

import math
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from hardpoint.checkpoints import Checkpoints
from hardpoint.core.errors import HardpointError
from hardpoint.core.events import Emitted
from hardpoint.core.kernel import Kernel
from hardpoint.core.records import ModFailed, Record
from hardpoint.core.runner import Task
from hardpoint.core.values.times import clock
from hardpoint.journal.player import Player
from hardpoint.mods.manager import ModManager

T = TypeVar("T")
MOST_FAILURES_KEPT = 1_000


class ReplayStatus(Record, frozen=True):
    t: float
    state: str
    """`playing`, `paused`, `ended`, or `going` while it is on its way to where it was sent."""
    speed: float
    failures: int
    left_record_at: float | None
    """When the prompt changed something."""
    start: float
    """The time at which its journal begins."""
    going_to: float | None


class SeenFailure(Record, frozen=True):
    t: float
    message: str
    values: str = ""
    """Those that the failing function had, as the terminal shows them."""


class ReplayControls:
    def __init__(self, kernel: Kernel, player: Player, mods: ModManager, checkpoints: Checkpoints) -> None:
        self.journal = player.path
        self.speed, self.start = 1.0, 0.0
        self.failures = deque[SeenFailure](maxlen=MOST_FAILURES_KEPT)
        self.is_paused = self.has_ended = False
        self.arrived: Callable[[], bool] | None = None
        """While it is on its way somewhere, at full speed."""
        self.back_to: float | None = None
        """A time that has passed, which only a new host can play up to."""
        self.idle_tasks: list[Task] = []
        self.is_watched: Callable[[], bool] = lambda: False
        self._kernel, self._player, self._mods, self._checkpoints = kernel, player, mods, checkpoints
        self._goal: float | None = None
        kernel.events.listen(self._hear)

    def watch(self, while_idle: Callable[[], object], is_watched: Callable[[], bool]) -> None:
        """While starting: have `while_idle()` called when no frame runs. The replay stays open while `is_watched()`."""
        self.idle_tasks.append(Task(self._kernel.runner.current, while_idle))
        self.is_watched = is_watched

    def status(self) -> ReplayStatus:
        state = "ended" if self.has_ended else "going" if self.arrived else "paused" if self.is_paused else "playing"
        state = state if self.back_to is None else "going"
        now, failures, goal = self._kernel.clock.now, self._kernel.failures, self._goal if state == "going" else None
        return ReplayStatus(now, state, self.speed, failures, self._player.changed_at, self.start, goal)

    def note_values(self, text: str) -> None:
        """Of the failure that was heard last."""
        self.failures[-1] = replace(self.failures[-1], values=text)

    def pause(self) -> None:
        self.is_paused, self.arrived = True, None

    def resume(self, speed: float | None = None) -> None:
        if speed is not None and not 0 < speed < math.inf:
            raise HardpointError("give a speed above 0, such as 10 or 0.5.")
        self._check_not_ended()
        self.is_paused, self.arrived, self.speed = False, None, speed or self.speed

    def step(self) -> None:
        """Play one frame, and pause."""
        ticks = self._kernel.clock.ticks
        self._go(lambda: self._kernel.clock.ticks > ticks)

    def go_to(self, seconds: float) -> None:
        """Pause at that time. One that has passed is reached by playing again from the start."""
        time = self._kernel.clock
        if self.back_to is not None or seconds <= time.now - time.tick_seconds + 1e-9:
            self.back_to = seconds
        elif seconds <= time.now + 1e-9:
            self.pause()
        else:
            self._go(lambda: time.now >= seconds - 1e-9)
        self._goal = seconds

    def go_to_failure(self) -> None:
        """Pause after the frame of the next one."""
        failures = self._kernel.failures
        self._go(lambda: self._kernel.failures > failures)

    def at_prompt(self, evaluate: Callable[[], T]) -> T:
        """Run a line that the journal does not have, and note whether it changed anything."""
        before, self._player.at_prompt = self._everything(), True
        try:
            return evaluate()
        finally:
            self._player.at_prompt = False
            if self._player.changed_at is None and self._everything() != before:
                self._player.changed_at = self._kernel.clock.now

    def _everything(self) -> object:
        mods = [(each.runtime.fingerprint(), list(each.owner.claims)) for each in self._mods.running()]
        return mods, len(self._kernel.events.queue), self._checkpoints._for_a_journal()

    def _go(self, arrived: Callable[[], bool]) -> None:
        self._check_not_ended()
        self.is_paused, self.arrived, self._goal = True, arrived, None

    def _hear(self, emitted: Emitted) -> None:
        if isinstance(emitted.data, ModFailed):
            self.failures.append(SeenFailure(emitted.t, emitted.data.message))

    def _check_not_ended(self) -> None:
        if self.has_ended:
            raise HardpointError(f"the replay has ended, at {clock(self._kernel.clock.now)}. Go to an earlier time.")
