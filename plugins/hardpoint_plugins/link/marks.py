"""Finds the messages and marks that a game has yet to be told of."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Generic

from hardpoint import PluginHandle
from hardpoint_plugins.link.audience import Addressee, addressee, only_in_host
from hardpoint_plugins.link.orders import PATIENCE_SECONDS
from hardpoint_plugins.link.session import Command
from hardpoint_plugins.ui import Mark, MarkRemoved, Message, Ui
from hardpoint_plugins.world import PlayerJoined, PlayerLeft, World

MESSAGES_AT_ONCE, MARK_COMMANDS_AT_ONCE = 50, 100


class Messages(Generic[Command]):
    """All go out, in order; `ui` holds mods to a pace that this keeps up with."""

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._waiting: deque[tuple[float, Message]] = deque()
        """Each with the time at which it stops waiting for a link."""
        self._asked_at = self._sweep_at = -math.inf
        self._unshown = 0
        hp.on("message", self._add)

    def start_over(self) -> None:
        self._drop_stale()
        if self._unshown:
            self._hp.warn(f"{self._unshown:,} of the messages were not shown, since there was no link to the game.")
            self._unshown = 0

    def commands(self) -> Iterator[Command]:
        self._asked_at = self._hp.now()
        for _ in range(min(len(self._waiting), MESSAGES_AT_ONCE)):
            _, message = self._waiting.popleft()
            if to := addressee(self._world, message):
                yield from self._say(message, to)

    def _add(self, message: Message) -> None:
        self._drop_stale()
        self._waiting.append((self._hp.now() + max(message.duration, PATIENCE_SECONDS), message))

    def _drop_stale(self) -> None:
        now = self._hp.now()
        if now > self._asked_at + PATIENCE_SECONDS and now >= self._sweep_at:
            fresh = deque(each for each in self._waiting if each[0] >= now)
            self._unshown += len(self._waiting) - len(fresh)
            self._waiting, self._sweep_at = fresh, now + 1

    def _say(self, message: Message, to: Addressee) -> Iterable[Command]:
        """The game's commands for it."""
        raise NotImplementedError


class Marks(Generic[Command]):
    """A game may need several things to show one mark, so each is drawn and erased as a number of parts."""

    def __init__(self, hp: PluginHandle) -> None:
        self._id = hp.id
        self._world: World = hp.use("world")
        self._ui: Ui = hp.use("ui")
        self._changed: dict[int, Mark | None] = {}
        self._parts: dict[int, int] = {}
        """How many of each mark are in the game."""
        self._withheld: set[int] = set()
        """Marks of units that only the host has or had."""
        hp.on("mark_added", self._added)
        hp.on("mark_removed", self._removed)
        hp.on("player_joined", self._player_moved)
        hp.on("player_left", self._player_moved)

    def start_over(self) -> None:
        self._changed, self._parts = {}, {}
        for mark in self._ui.marks():
            self._added(mark)

    def commands(self) -> list[Command]:
        commands: list[Command] = []
        while self._changed and len(commands) < MARK_COMMANDS_AT_ONCE:
            mark = self._changed.pop(id := next(iter(self._changed)))
            commands += [self._erase(id, part) for part in range(self._parts.pop(id, 0))]
            if mark and (to := addressee(self._world, mark)) and (parts := list(self._draw(mark, to))):
                commands += parts
                self._parts[id] = len(parts)
        return commands

    def _draw(self, mark: Mark, to: Addressee) -> Iterable[Command]:
        """One command for each part."""
        raise NotImplementedError

    def _erase(self, id: int, part: int) -> Command:
        """Parts count from 0."""
        raise NotImplementedError

    def _added(self, mark: Mark) -> None:
        if only_in_host(self._world, mark.unit):
            self._withheld.add(mark.id)
        if mark.owner != self._id and mark.id not in self._withheld:  # the plugin's own came from the game
            self._changed[mark.id] = mark

    def _removed(self, event: MarkRemoved) -> None:
        self._changed.pop(event.id, None)
        self._withheld.discard(event.id)
        if event.id in self._parts:
            self._changed[event.id] = None

    def _player_moved(self, event: PlayerJoined | PlayerLeft) -> None:
        for mark in self._ui.marks():
            if mark.player == event.player:
                self._added(mark)
