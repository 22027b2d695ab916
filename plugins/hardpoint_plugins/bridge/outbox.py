"""Commands that wait for an answer with room for them."""

from collections import deque
from collections.abc import Callable, Iterable

from msgspec import Raw
from msgspec.json import encode

from hardpoint_plugins.bridge.protocol import MOST_BYTES, MOST_ITEMS, Command

ROOM_BYTES = MOST_BYTES - 4096
"""For an answer's commands, beside its proof and its other keys."""
_HARMLESS_TWICE = ("move", "route", "steer")


class CommandOutbox:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self.waiting: deque[Raw] = deque()
        self._warn = warn

    def add(self, commands: Iterable[Command]) -> None:
        for each in commands:
            if len(json := encode(each)) < ROOM_BYTES:
                self.waiting.append(Raw(json))
            else:
                self._warn(f"a {each['do']} is too large to send to the game, so players do not see it.")

    def take(self) -> list[Raw]:
        """As many as fit in one answer."""
        taken: list[Raw] = []
        room = ROOM_BYTES
        while self.waiting and len(taken) < MOST_ITEMS and (room := room - len(self.waiting[0]) - 1) >= 0:
            taken.append(self.waiting.popleft())
        return taken


def must_happen_once(command: Command) -> bool:
    return command["do"] in ("order", "message", "sound", "flare") and command.get("call") not in _HARMLESS_TWICE
