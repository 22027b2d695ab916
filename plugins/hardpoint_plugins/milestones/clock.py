"""Mission time: the host's clock or the game's, and the jumps that have been added to it."""

from hardpoint import PluginHandle
from hardpoint_plugins.world import facts

LONGEST_GUESS = 3.0
"""Seconds for which time runs on without word from the game."""


class MissionClock:
    def __init__(self, hp: PluginHandle, follows_game: bool) -> None:
        self.follows_game = follows_game
        self.known = self.running = not follows_game
        """A game's is not known until it has told it, in this round."""
        self.round: str | None = None
        self.ahead = 0.0
        self._hp = hp
        self._told = self._told_at = self._least = 0.0

    def time(self) -> float:
        return (self._game_time() if self.follows_game else self._hp.now()) + self.ahead

    def hear(self, fact: facts.Clock) -> None:
        """Within a round it never runs backwards, though the game may be behind what was guessed."""
        if fact.round == self.round:
            self._least = self._game_time()
        else:
            self.round, self._least, self.ahead = fact.round, 0.0, 0.0
        self._told, self._told_at, self.running, self.known = fact.time, self._hp.now(), fact.running, True

    def put_back(self, round: str | None, time: float, ahead: float) -> None:
        """A game's stands there until the game tells it again."""
        self.round, self.ahead, self._told = round, ahead, time - ahead

    def _game_time(self) -> float:
        since = min(self._hp.now() - self._told_at, LONGEST_GUESS) if self.running else 0.0
        return max(self._least, self._told + since)
