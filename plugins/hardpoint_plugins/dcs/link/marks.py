"""Sends messages and marks to the game."""

import itertools
from collections import deque
from collections.abc import Iterator

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.link.wire import SIDE_NUMBERS, Command
from hardpoint_plugins.ui import Audience, Mark, MarkRemoved, Message, Ui
from hardpoint_plugins.world import PlayerJoined, PlayerLeft, World

MOST_WAITING_MESSAGES, MESSAGES_AT_ONCE, MARK_COMMANDS_AT_ONCE = 200, 10, 100


class Messages:
    """A message waits for the link for as long as it would have been shown."""

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._waiting: deque[tuple[float, Message]] = deque(maxlen=MOST_WAITING_MESSAGES)
        hp.on("message", lambda message: self._waiting.append((hp.now() + message.duration, message)))

    def start_over(self) -> None:
        self._waiting = deque((each for each in self._waiting if each[0] >= self._hp.now()), MOST_WAITING_MESSAGES)

    def commands(self) -> Iterator[Command]:
        for _ in range(min(len(self._waiting), MESSAGES_AT_ONCE)):
            _, message = self._waiting.popleft()
            if audience := _audience(self._world, message):
                yield "message", *audience, min(message.duration, 1e6), message.text


class Marks:
    """A mark is a pin with its text, and a line or a circle for each part of its shapes."""

    def __init__(self, hp: PluginHandle) -> None:
        self._id = hp.id
        self._world: World = hp.use("world")
        self._ui: Ui = hp.use("ui")
        self._changed: dict[int, Mark | None] = {}
        self._parts: dict[int, int] = {}
        """How many of each mark are in the game."""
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
            commands += [("erase", f"m{id}.{part}") for part in range(self._parts.pop(id, 0))]
            if parts := list(self._parts_of(mark)) if mark else []:
                commands += [(verb, f"m{id}.{part}", *fields) for part, (verb, *fields) in enumerate(parts)]
                self._parts[id] = len(parts)
        return commands

    def _added(self, mark: Mark) -> None:
        if mark.owner != self._id:  # those came from the game
            self._changed[mark.id] = mark

    def _removed(self, event: MarkRemoved) -> None:
        self._changed.pop(event.id, None)
        if event.id in self._parts:
            self._changed[event.id] = None

    def _player_moved(self, event: PlayerJoined | PlayerLeft) -> None:
        for mark in self._ui.marks():
            if mark.player == event.player:
                self._added(mark)

    def _parts_of(self, mark: Mark) -> Iterator[Command]:
        audience, at = _audience(self._world, mark), mark.position
        if audience is None:
            return
        yield "mark", *audience, at.x, at.y, at.z, mark.text
        # The game shows shapes to a whole side, so one player's mark goes without.
        for shape in () if mark.player else mark.shapes:
            points = [(at.x + point.x, at.z + point.z) for point in shape.points] or [(at.x, at.z)]
            if shape.shape == "circle":
                yield "circle", audience[0], mark.color, *points[0], shape.radius
            for start, end in itertools.pairwise(points + points[:1] * (shape.shape == "polygon")):
                yield "line", audience[0], mark.color, *start, *end


def _audience(world: World, shown: Message | Mark) -> tuple[int, str] | None:
    """A side's number and a unit's name; nothing if its player is not there to see it."""
    if shown.player is None:
        return SIDE_NUMBERS[shown.side], ""
    unit = world.player(shown.player)
    there = unit and Audience(shown.side, shown.player).includes(unit.player, unit.side)
    return (SIDE_NUMBERS[unit.side], unit.name) if unit and there else None
