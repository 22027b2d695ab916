"""Which smokes a live game should light or put out, and which flares and sounds it is owed."""

from collections import deque
from collections.abc import Iterator

from hardpoint import PluginHandle
from hardpoint_plugins.link.audience import Addressee, addressee
from hardpoint_plugins.ui import Effect, Ui
from hardpoint_plugins.world import World

MOST_WAITING, STALE_SECONDS = 1000, 5


class Effects:
    def __init__(self, hp: PluginHandle, renew_seconds: float) -> None:
        """The game's smoke burns out, so each is lit again after `renew_seconds`."""
        self._hp = hp
        self._world: World = hp.use("world")
        self._ui: Ui = hp.use("ui")
        self._renew_seconds = renew_seconds
        self._renew_at: dict[int, float] = {}
        """For each smoke that is in the game."""
        self._waiting: deque[tuple[float, Effect]] = deque(maxlen=MOST_WAITING)
        hp.on("effect", self._made)
        hp.on("round_started", lambda event: self._waiting.clear())

    def start_over(self) -> None:
        """The game shows nothing of ours."""
        self._renew_at.clear()

    def smoke_changes(self) -> Iterator[tuple[int, Effect | None]]:
        """Each id with its smoke to light, or with None to put it out. What is not taken is given again."""
        burning, now = {smoke.id: smoke for smoke in self._ui.smokes()}, self._hp.now()
        for id in sorted(self._renew_at.keys() - burning.keys()):
            del self._renew_at[id]
            yield id, None
        for id, smoke in burning.items():
            if self._renew_at.get(id, now) <= now:
                self._renew_at[id] = now + self._renew_seconds
                yield id, smoke

    def signals(self) -> Iterator[tuple[Effect, Addressee]]:
        """Flares and sounds, each once. A late one would mislead, so it is dropped."""
        while self._waiting:
            stale_at, effect = self._waiting.popleft()
            if self._hp.now() <= stale_at and (to := addressee(self._world, effect)):
                yield effect, to

    def _made(self, effect: Effect) -> None:
        if effect.kind != "smoke":
            self._waiting.append((self._hp.now() + STALE_SECONDS, effect))
