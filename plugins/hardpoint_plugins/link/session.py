"""A live game as the world's source: its states and rounds, whatever carries the link."""

from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar

from hardpoint import PluginHandle
from hardpoint_plugins.link.game_clock import GameClock
from hardpoint_plugins.world import Source, SourceState, Tell, facts

MOST_WARNINGS = 20
Command = TypeVar("Command")
_Sent = TypeVar("_Sent", covariant=True)


class Sender(Protocol[_Sent]):
    """Sends the difference between what the game should show and what it was last told."""

    def start_over(self) -> None:
        """The game shows nothing of ours."""

    def commands(self) -> Iterable[_Sent]:
        """The next few."""


class Session(Source, Generic[Command]):
    """A game's subclass fills `_senders` once the plugins have started, and carries the link in `_exchange`.

    There it calls `_play`, `_load` or `_drop` as the game's state is heard, and sends what `_batch` gives.
    """

    keeps_time = True
    _tell: Tell

    def __init__(self, hp: PluginHandle, advice: str) -> None:
        """`advice` ends each line about a link that is down."""
        self.state, self.problem = "down", "not linked yet"
        self._hp = hp
        self._advice = advice
        self._round: str | None = None
        self._senders: list[Sender[Command]] = []
        self._clock = GameClock(hp.now)
        self._beginning = False
        self._warned: set[str] = set()

    def advance(self, tell: Tell) -> None:
        if self._senders:
            self._tell = self._clock.tell = tell
            self._exchange()
            self._clock.tick()

    def _exchange(self) -> None:
        """Hear the game and answer it, without waiting."""
        raise NotImplementedError

    def _on_begin(self, round: str, follows_another: bool) -> None:
        """Ask the game to erase all of ours, and to tell all that it has."""
        raise NotImplementedError

    def _on_change(self, state: SourceState, problem: str) -> None:
        """The place for the game's own event."""

    @property
    def _in_play(self) -> bool:
        return self.state in ("running", "paused")

    def _batch(self) -> list[Command]:
        """Ask only when the game has taken the last one, so that a slow game gets the newest state and no backlog."""
        if self._beginning or not self._in_play:
            return []
        return [command for sender in self._senders for command in sender.commands()]

    def _play(self, round: str, running: bool) -> None:
        """The game is in that round, running or paused."""
        if not running:
            self._halt()
        if not self._in_play or round != self._round:
            self._begin(round, running)
        self._clock.set_running(running)
        self._announce("running" if running else "paused", "")

    def _load(self) -> None:
        """The game is there, but has no round."""
        self._halt()
        self._announce("loading", "")

    def _drop(self, problem: str, needs_mending: bool = False) -> None:
        """The link is down. What needs mending is an error; the rest may pass, and is a warning."""
        self._halt()
        self._clock.lose_link()
        if self._announce("down", problem):
            if needs_mending:
                self._hp.report(f"{problem}. {self._advice}")
            else:
                self._hp.warn(f"no link to the game: {problem}. Trying again until it works. {self._advice}")

    def _begin(self, round: str, running: bool) -> None:
        """Both sides start afresh. It also serves within a round, when news was lost."""
        before, self._round = self._round, round
        self._on_begin(round, before not in (None, round))
        self._clock.begin(round, running)
        # Next frame, when a new round's events have cleared the last one's marks and designations away.
        self._beginning = True
        self._hp.post(self._start_senders_over)

    def _start_senders_over(self) -> None:
        for sender in self._senders:
            sender.start_over()
        self._beginning = False

    def _halt(self) -> None:
        self._tell(facts.Halted())
        self._clock.set_running(False)

    def _announce(self, state: SourceState, problem: str) -> bool:
        """Whether it is news."""
        if (state, problem) == (self.state, self.problem):
            return False
        self.state, self.problem = state, problem
        self._on_change(state, problem)
        return True

    def _warn_once(self, text: str) -> None:
        if text not in self._warned and len(self._warned) < MOST_WARNINGS:
            self._warned.add(text)
            self._hp.warn(text)
