"""Spreads refreshes over frames, so that many players never make one frame long."""

import math
from collections.abc import Callable, Mapping

from hardpoint_plugins.recon.scan import Scan, Work

BUDGET_PER_TICK = 450
"""In the units of `Work`."""
_ROUNDING = 1e-9


class Refresher:
    """One refresh at a time, the longest due first. Scans that started together so drift apart, and stay apart."""

    def __init__(self, scans: Mapping[str, Scan], refresh: Callable[[Scan], Work]) -> None:
        self._scans = scans
        self._refresh = refresh
        self._current: tuple[Scan, Work] | None = None

    def tick(self, now: float, interval: float) -> None:
        waiting = []
        for scan in self._scans.values():  # on each tick, and a comprehension costs a call before Python 3.12
            if scan.due <= now + _ROUNDING:
                waiting.append(scan)
        if not waiting and not self._current:
            return
        waiting = sorted(waiting, key=lambda scan: scan.due)[::-1]
        # More work than fits in an interval must lengthen frames rather than leave the marks ever staler.
        behind = max(0.0, now - waiting[-1].due - interval) / interval if waiting else 0.0
        budget = BUDGET_PER_TICK * (1 + 10 * behind)
        left = budget
        while left > 0 and (self._current or waiting):
            if self._current is None:
                if left < budget / 2:  # looking is one step, and may be a large one
                    return
                scan = waiting.pop()
                scan.due = (scan.due if now - scan.due < 0.1 else now) + interval
                self._current = scan, self._refresh(scan)
            cost = next(self._current[1], None)
            if cost is None:
                self._current = None
            left -= cost or 0

    def finish(self, player: str) -> None:
        """Complete any refresh of this player's, before their scan is changed."""
        if self._current and self._current[0].player == player:
            for _ in self._current[1]:
                pass
            self._current = None

    def schedule(self, scan: Scan, now: float, interval: float) -> None:
        scan.due = now + interval if scan.auto_refresh else math.inf
