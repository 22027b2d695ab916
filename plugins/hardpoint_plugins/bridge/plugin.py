"""Offers a game with a bridge to the world."""

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.bridge.session import GameSession
from hardpoint_plugins.bridge.settings import GameSettings
from hardpoint_plugins.world import Scenario, Source, WorldAccess


class GamePlugin:
    """Opens the addresses that begin with its id."""

    requires: tuple[str, ...] = ("world", "ui", "designations")
    session_kind = GameSession

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._session: GameSession | None = None
        self._game_settings()

    def _game_settings(self) -> GameSettings:
        return self._hp.settings_as(GameSettings)

    @hookimpl
    def open_world_source(self, source: str) -> Scenario | Source | None:
        opened = self.session_kind.open(self._hp, source, self._game_settings())
        self._session = opened if isinstance(opened, GameSession) else None
        return opened

    @hookimpl
    def join_world(self, world: WorldAccess) -> None:
        self._access = world

    @hookimpl
    def on_start(self) -> None:
        if self._session:
            self._session.start(self._access)

    @hookimpl
    def on_settings(self) -> None:
        settings = self._game_settings()
        if self._session:
            self._session.use_settings(settings)
