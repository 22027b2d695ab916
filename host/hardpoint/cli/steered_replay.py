"""Plays a replay that has a console, as its controls say."""

import math
import time
from collections.abc import Callable

from hardpoint.cli.output import Output
from hardpoint.core.values.times import clock
from hardpoint.frames import LONGEST_SLEEP, MOST_SECONDS_BEHIND
from hardpoint.host import Host


def play_watched(host: Host, output: Output, seconds: float | None, is_stopped: Callable[[], bool]) -> None:
    """Returns when it is stopped, is sent back in time, or is at its end and nobody is watching."""
    controls, tick = host._admin.replay, 1 / host.tick_rate
    assert controls
    last, due, is_over = math.inf if seconds is None else host.now() + seconds - 1e-9, time.perf_counter(), False
    stays_open = controls.is_paused and not controls.arrived  # it was started for somebody to come
    with host._monitor.with_alarm():
        while not is_stopped() and controls.back_to is None:
            host._admin.speed, now = controls.speed, time.perf_counter()
            last = math.inf if controls.arrived else last
            if not controls.has_ended and (host._frames.is_stopping or host.now() >= last):
                controls.pause()
                controls.has_ended, last, is_over = host._frames.is_stopping, math.inf, True
                if stays_open or controls.is_watched():
                    output.line(f"It waits at {clock(host.now())} to be looked at. Ctrl-C closes it.", "bold")
            if controls.arrived and controls.arrived():
                controls.pause()
            if controls.arrived or (not controls.is_paused and now >= due):
                due, is_over = now if controls.arrived else max(due, now - MOST_SECONDS_BEHIND), False
                due += tick / controls.speed
                host.step(tick)
            elif is_over and not (stays_open or controls.is_watched()):
                return
            else:
                due = now if controls.is_paused else min(due, now + tick / controls.speed)
                _idle(host, LONGEST_SLEEP if controls.is_paused else min(due - now, LONGEST_SLEEP))


def _idle(host: Host, seconds: float) -> None:
    assert host._admin.replay
    time.sleep(seconds)
    host._admin.frame_seconds = 0.0
    host._entrance.between_frames(host._kernel.runner.run_each, host._admin.replay.idle_tasks)
