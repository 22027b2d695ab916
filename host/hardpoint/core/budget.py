"""What one owner has used, of its time and of its events."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from hardpoint.core.limits import Limits


class Budget:
    """A frame's totals start afresh on first use, so that idle mods cost nothing."""

    __slots__ = (
        "_events",
        "_events_frame",
        "_limits",
        "allowance",
        "calls_in",
        "frame",
        "seconds",
        "spent",
        "starting",
    )

    def __init__(self, limits: Limits | None) -> None:
        self._limits = limits
        self.starting = False
        self.allowance = limits.frame_ms / 1000 if limits else 0.0
        """Seconds for each frame, or for the start."""
        self.seconds = 0.0
        """All the time that it has used."""
        self.calls_in = 0
        self.frame, self.spent = -1, 0.0
        self._events_frame, self._events = -1, 0

    def set_starting(self, starting: bool) -> None:
        self.starting, self.frame = starting, -1
        if self._limits:
            self.allowance = self._limits.start_seconds if starting else self._limits.frame_ms / 1000

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """Work within this uses up none of the frame's time or events. The caller must limit its time."""
        saved = self.allowance, self.frame, self.spent, self._events_frame, self._events
        self.allowance, self._events_frame = math.inf, -1
        try:
            yield
        finally:
            self.allowance, self.frame, self.spent, self._events_frame, self._events = saved

    def spend(self, frame: int, seconds: float) -> float:
        """Returns the total for this frame."""
        self.spent = self.spent + seconds if frame == self.frame else seconds
        self.frame = frame
        return self.spent

    def count_event(self, frame: int) -> int:
        """Returns the total for this frame."""
        self._events = self._events + 1 if frame == self._events_frame else 1
        self._events_frame = frame
        return self._events
