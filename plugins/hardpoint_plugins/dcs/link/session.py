"""What a live DCS adds to the bridge's session: its maps, and an event for the link's state."""

from hardpoint_plugins.bridge import GameSession
from hardpoint_plugins.dcs.catalogue.terrain_cache import TerrainCache
from hardpoint_plugins.dcs.catalogue.theatres import projection_of
from hardpoint_plugins.dcs.link.hook_file import HOOK, HookFile
from hardpoint_plugins.dcs.records import DcsLinkChanged, DcsSettings
from hardpoint_plugins.world import SourceState, facts


class DcsSession(GameSession):
    installer = HookFile
    game_accepts = GameSession.calls_in(HOOK.with_name("orders.lua"), HOOK.with_name("people.lua"))
    traits = ("sides", "groups", "commands")
    tells = (*GameSession.tells, "weapon_fired")
    smoke_renew_seconds = 270.0  # it burns for five minutes
    _surveyed: str | None = None

    def _enter_map(self, is_new_round: bool) -> None:
        self._tell(facts.Mapped(projection_of(self._map, self._hp.settings_as(DcsSettings).maps), self._map))
        if self._map != self._surveyed:
            self._surveyed, self._surveyor.players_only = self._map, False
            self._surveyor.survey(TerrainCache(self._map), self._tell)

    def _on_change(self, state: SourceState, problem: str) -> None:
        super()._on_change(state, problem)
        self._hp.emit(DcsLinkChanged(state, problem))
