"""Watches for a Python mod that does not return. Lua has its own hook for this."""

import contextlib
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from types import FrameType

from hardpoint.core.errors import LimitExceeded, Place
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Owner
from hardpoint.core.turns import mod_frame
from hardpoint.limits.interrupts import insistent, raise_in
from hardpoint.limits.stopwatch import Stopwatch

SAMPLE_SECONDS = 0.025
MARGIN = 1.25
"""Sampling is rough, so this waits a little longer than the limit."""
INSIST_AFTER, COMPLAIN_AFTER = 0.1, 1.0


class Monitor:
    """Counts its own samples rather than the clock, so that a suspended process blames no mod."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None
        self._sampling = threading.Lock()
        self._stopwatch = Stopwatch(SAMPLE_SECONDS)
        self._frame = -1
        self._seen: defaultdict[object, float] = defaultdict(float)
        """Seconds observed in this frame: for the outermost mod, for one inner call, and since a stop."""

    def start(self) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._watch, name="hardpoint-monitor", daemon=True)
            self._thread.start()

    def close(self) -> None:
        self._closed.set()

    @contextlib.contextmanager
    def with_alarm(self) -> Iterator[None]:
        """A signal also breaks a sleep or a regular expression. It is used only where nobody else has it."""
        if (
            sys.platform == "win32"
            or threading.current_thread() is not threading.main_thread()
            or signal.getsignal(signal.SIGALRM) != signal.SIG_DFL
        ):
            yield
            return
        signal.signal(signal.SIGALRM, self._on_alarm)
        signal.setitimer(signal.ITIMER_REAL, 2 * SAMPLE_SECONDS, 2 * SAMPLE_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, signal.SIG_IGN)  # discards one that is on its way
            signal.signal(signal.SIGALRM, signal.SIG_DFL)

    def _on_alarm(self, number: int, top: FrameType | None) -> None:
        if self._kernel.runner.current.errors.files and (interrupt := self._sample(top)):
            raise interrupt

    def _watch(self) -> None:
        while not self._closed.wait(SAMPLE_SECONDS):
            runner = self._kernel.runner
            if runner.current.errors.files:
                thread, called_at = runner.thread, runner.called_at
                top = sys._current_frames().get(thread)
                interrupt = self._sample(top)
                # The mod may have moved on while this thread was judging it.
                if interrupt and sys._current_frames().get(thread) is top and runner.called_at == called_at:
                    raise_in(thread, interrupt)
                del top

    def _sample(self, top: FrameType | None) -> type[LimitExceeded] | None:
        if not self._sampling.acquire(blocking=False):
            return None
        try:
            runner = self._kernel.runner
            owner, seconds = runner.current, self._stopwatch.lap(runner.cpu_clock)
            if runner.is_held:
                return None
            if runner.frame != self._frame:
                self._frame, seconds = runner.frame, 0.0
                self._seen.clear()
            key = (owner, runner.called_at if runner.nested else None, owner.closing)
            self._seen[key] += seconds
            overrun = owner.alive and self._seen[key] > owner.budget.allowance * MARGIN
            frame = mod_frame(top, owner.errors.files)
            if frame:  # the system gives no warning before it ends a process for its memory
                self._kernel.lifeline.saw(frame.f_code.co_filename, frame.f_lineno)
            return self._stop(owner, frame, seconds) if frame and (overrun or owner.breach) else None
        finally:
            self._sampling.release()

    def _stop(self, owner: Owner, frame: FrameType, seconds: float) -> type[LimitExceeded]:
        place = Place(frame.f_code.co_filename, frame.f_lineno)
        try:
            owner.exceed_time()
        except LimitExceeded as breach:
            breach.place, breach.__traceback__ = breach.place or place, None
        before = self._seen[owner]
        self._seen[owner] += seconds
        if before < COMPLAIN_AFTER <= self._seen[owner]:
            self._kernel.events.tell_listeners_now(
                f"{place}: {owner.id} is stuck in a call that Python cannot interrupt, and frames wait for it."
            )
        return insistent(owner.errors.files) if before >= INSIST_AFTER else LimitExceeded
