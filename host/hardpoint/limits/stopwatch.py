"""Tells, from outside, how much of the time between two samples was the running mod's doing."""

import contextlib
import time

DOUBTFUL_SHARE = 0.1
"""Of time that seems lost. Not nothing, or a mod that waits for its own busy thread would never be stopped."""


class Stopwatch:
    def __init__(self, period: float) -> None:
        self._period = period
        self._read = (0.0, 0.0, 0.0)

    def lap(self, cpu_clock: int | None) -> float:
        """`cpu_clock` is that of the mod's thread, where the system has one."""
        process = thread = time.process_time()
        if cpu_clock is not None:
            with contextlib.suppress(OSError):  # the thread has just ended
                thread = time.clock_gettime(cpu_clock)
        before, self._read = self._read, (time.perf_counter(), process, thread)
        passed, everyone, own = (now - then for now, then in zip(self._read, before, strict=True))
        most, late = min(passed, 2 * self._period), passed > 3 * self._period
        if not late and own < passed / 10 and everyone - own < passed / 2:
            return most  # nothing kept it from running, so it chose to wait
        if late and cpu_clock is None:
            own = 0.0
        return min(most, max(own, most * DOUBTFUL_SHARE))
