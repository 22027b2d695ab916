"""Passes on chat and mods' messages, and keeps each side's latest for those who come later."""

import heapq
import itertools
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import get_args

import msgspec

from hardpoint_plugins.console.protocol import TALK_HISTORY, Announced, ChatLine
from hardpoint_plugins.console.worker.client import PageClient, message
from hardpoint_plugins.world import Side


class Talk:
    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._history: defaultdict[tuple[str | None, str], deque[tuple[int, bytes]]]
        """By reader (a side, or None for the admin) and kind, so that no side or mod crowds another's lines out."""
        self._history = defaultdict(lambda: deque(maxlen=TALK_HISTORY))

    def tell(self, line: ChatLine | Announced, clients: Iterable[PageClient]) -> None:
        kind = "chat" if isinstance(line, ChatLine) else "message"
        number, data = next(self._numbers), message(kind, **msgspec.structs.asdict(line))
        readers = (None, line.side) if line.side else (None, *get_args(Side))
        for reader in readers:
            self._history[reader, kind].append((number, data))
        for client in clients:
            if client.own_side in readers:
                client.queue(data)

    def catch_up(self, client: PageClient) -> None:
        for _, data in heapq.merge(*(self._history[client.own_side, kind] for kind in ("chat", "message"))):
            client.queue(data)
