"""Packets on their way from a transport's thread to the frame."""

import itertools
from collections import deque

STALE_SECONDS = 3.0
MOST_WAITING = 500
"""Packets, from each sender."""
CATCH_UP = 2
"""Packets of a backlog that one frame takes from each sender, on top of a frame's usual share."""


class Inboxes:
    """One thread may `put` while another calls `take`."""

    def __init__(self, tick_seconds: float) -> None:
        self.overflowed = self.stale = 0
        self._recent = 1.5 * tick_seconds
        self._stale_after = STALE_SECONDS + tick_seconds
        self._waiting: dict[int, deque[tuple[float, bytes]]] = {}

    def put(self, peer: int, packet: bytes, arrived: float) -> None:
        inbox = self._waiting.setdefault(peer, deque(maxlen=MOST_WAITING))
        self.overflowed += len(inbox) == MOST_WAITING
        inbox.append((arrived, packet))

    def take(self, now: float) -> list[tuple[int, bytes]]:
        """One frame's share, oldest first, so that a backlog is never charged to a mod all at once."""
        taken = []
        for peer, inbox in list(self._waiting.items()):
            while inbox and now - inbox[0][0] > self._stale_after:
                inbox.popleft()
                self.stale += 1
            recent = itertools.takewhile(lambda each: now - each[0] <= self._recent, reversed(inbox.copy()))
            share = len(list(recent)) + CATCH_UP
            taken += [(peer, inbox.popleft()[1]) for _ in range(min(share, len(inbox)))]
        return taken
