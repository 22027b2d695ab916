"""Gathers in the frame the chat, and the messages that mods show to a side or to everyone."""

import heapq
from collections import Counter, defaultdict, deque
from itertools import count

from hardpoint import Emitted, PluginHandle
from hardpoint_plugins.console.protocol import TALK_HISTORY, Announced, ChatLine
from hardpoint_plugins.picture import Chat
from hardpoint_plugins.ui import Message
from hardpoint_plugins.world import Side

MOST_MESSAGES_PER_FRAME = 20
"""For each side by itself, so that one side's flood costs another nothing."""


class TalkFeed:
    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._lines: list[ChatLine | Announced] = []
        self._counts: Counter[Side | None] = Counter()
        self._echoes: Counter[tuple[Side | None, str]] = Counter()
        """A controller's line is also shown to players as a message, which must not be listed a second time."""
        self._numbers = count()
        self._past: dict[object, deque[tuple[int, ChatLine | Announced]]]
        self._past = defaultdict(lambda: deque(maxlen=TALK_HISTORY))

    def hear(self, emitted: Emitted) -> None:
        match data := emitted.data:
            case Chat():
                self._lines.append(ChatLine(emitted.t, data.side, data.sender, data.origin, data.text, self._time()))
                if data.origin == "controller":
                    self._echoes[data.side, f"{data.sender}: {data.text}"] += 1
            case Message(player=None):
                if self._echoes[data.side, data.text]:
                    self._echoes[data.side, data.text] -= 1
                elif self._counts[data.side] < MOST_MESSAGES_PER_FRAME:
                    self._counts[data.side] += 1
                    self._lines.append(Announced(data.side, data.text, self._time()))

    def take(self) -> list[ChatLine | Announced]:
        lines, self._lines = self._lines, []
        if lines:
            self._counts.clear()
            self._echoes = +self._echoes
        for line in lines:
            self._past[line.side, type(line)].append((next(self._numbers), line))
        return lines

    def past(self) -> list[ChatLine | Announced]:
        """For a new worker."""
        return [line for _, line in heapq.merge(*self._past.values())]

    def _time(self) -> float:
        return float(self._hp.use("milestones").time())
