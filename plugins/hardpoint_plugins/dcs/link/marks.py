"""The hook's commands for messages and marks."""

import itertools
import re
from collections import deque
from collections.abc import Callable, Iterator

from hardpoint import PluginHandle
from hardpoint_plugins import link
from hardpoint_plugins.dcs.link.wire import MOST_TEXT, SIDE_NUMBERS, Command
from hardpoint_plugins.ui import Mark, Message

SHAPES_AT_ONCE = 4
"""Drawing or erasing one takes the hook a whole frame, and orders wait behind them."""
_PIECE = re.compile(
    rf".{{1,{MOST_TEXT}}}\Z|.{{1,{MOST_TEXT - 1}}}\n|.{{1,{MOST_TEXT - 1}}} |.{{{MOST_TEXT}}}", re.DOTALL
)
"""A long message goes as several, which end with a line or a word where they can."""


class Messages(link.Messages[Command]):
    def __init__(self, hp: PluginHandle, hook_is_new: Callable[[], bool]) -> None:
        super().__init__(hp)
        self._hook_is_new = hook_is_new

    def _say(self, message: Message, to: link.Addressee) -> Iterator[Command]:
        for text in _PIECE.findall(message.text) or [""]:
            if audience := audience_of(to):
                yield "message", *audience, min(message.duration, 1e6), text
            elif self._hook_is_new():
                yield "whisper", to.player, text


class Marks(link.Marks[Command]):
    """A mark is a pin with its text, and a line or a circle for each part of its shapes."""

    def __init__(self, hp: PluginHandle) -> None:
        super().__init__(hp)
        self._unsent: deque[Command] = deque()

    def start_over(self) -> None:
        super().start_over()
        self._unsent.clear()

    def commands(self) -> list[Command]:
        self._unsent = self._unsent or deque(super().commands())
        commands, shapes = [], 0
        while self._unsent and shapes < SHAPES_AT_ONCE:
            commands.append(command := self._unsent.popleft())
            shapes += not str(command[1]).endswith(".0")  # the first part is the pin
        return commands

    def _draw(self, mark: Mark, to: link.Addressee) -> list[Command]:
        return [(verb, f"m{mark.id}.{part}", *fields) for part, (verb, *fields) in enumerate(_parts(mark, to))]

    def _erase(self, id: int, part: int) -> Command:
        return "erase", f"m{id}.{part}"


def _parts(mark: Mark, to: link.Addressee) -> Iterator[Command]:
    audience, at = audience_of(to), mark.position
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


def audience_of(to: link.Addressee) -> tuple[int, str] | None:
    """A side's number and a unit's name; nothing for a player who has no unit."""
    if to.player and not to.unit:
        return None
    return SIDE_NUMBERS[to.side], to.unit.name if to.unit else ""
