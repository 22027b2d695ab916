"""The panels that milestones have put up. A mod makes its own anew after a restart, so these are saved."""

from collections.abc import Container

from hardpoint import PluginHandle
from hardpoint_plugins.milestones.records import PanelAction
from hardpoint_plugins.ui import Audience, Ui
from hardpoint_plugins.world import WorldAccess

Shown = tuple[str, PanelAction]
"""With the owner of its table."""


class StoryPanels:
    def __init__(self, hp: PluginHandle, access: WorldAccess) -> None:
        self._ui: Ui = hp.use("ui")
        self._people = access.people
        self._shown: dict[tuple[str, str, Audience], Shown] = {}
        hp.on("player_disconnected", lambda event: self._forget(event.player))

    def show(self, owner: str, panel: PanelAction) -> None:
        if panel.player and self._people.spelt(panel.player) not in self._people.connected:
            return  # as it would have gone with them
        audience = Audience(panel.side, panel.player)
        self._ui.panel(f"{owner} {panel.key}", panel.text, audience)
        if panel.text:
            self._shown[owner, panel.key, audience] = owner, panel
        else:
            self._shown.pop((owner, panel.key, audience), None)

    def all(self) -> list[Shown]:
        return list(self._shown.values())

    def keep_only(self, owners: Container[str]) -> None:
        for owner, key, audience in [each for each in self._shown if each[0] not in owners]:
            del self._shown[owner, key, audience]
            self._ui.panel(f"{owner} {key}", None, audience)

    def _forget(self, player: str) -> None:
        is_among = self._people.is_among
        self._shown = {key: shown for key, shown in self._shown.items() if not is_among(key[2].player, [player])}
