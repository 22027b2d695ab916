"""What the host knows of the game's flags, so that it can tell the game's own changes from echoes of its orders."""

from collections.abc import Iterator

from hardpoint_plugins.bridge.protocol import Command, command
from hardpoint_plugins.bridge.senders import AT_ONCE


class GameFlags:
    """A game has too many flags to tell them all, so it is asked to follow those that something reads.

    The values here are the game's. The world's differ where a mod has set a flag in the host alone.
    """

    def __init__(self) -> None:
        self.followed: dict[str, float] = {}
        self.unread: dict[str, float] = {}
        """Those that are not 0, and that nothing has read."""
        self._unasked: list[str] = []

    def watch(self, flag: str) -> None:
        self.followed.setdefault(flag, self.unread.pop(flag, 0))
        self._unasked.append(flag)

    def note(self, flag: str, value: float) -> bool:
        """The game has that value, or has been ordered to. True if this is news."""
        if flag in self.followed:
            before, self.followed[flag] = self.followed[flag], value
        else:
            before = self.unread.pop(flag, 0)
            self.unread |= {flag: value} if value else {}
        return value != before

    def put_back(self, followed: dict[str, float], unread: dict[str, float]) -> None:
        self.followed |= followed
        for flag, value in unread.items():
            self.note(flag, value)

    def forget_round(self) -> None:
        self.followed, self.unread = dict.fromkeys(self.followed, 0), {}

    def start_over(self) -> None:
        self._unasked = list(self.followed)

    def commands(self) -> Iterator[Command]:
        for _ in range(min(len(self._unasked), AT_ONCE)):
            yield command("follow", flag=(flag := self._unasked.pop()), known=self.followed[flag])
