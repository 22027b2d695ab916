"""Starts the console when the host runs in real time."""

from typing import TYPE_CHECKING

import msgspec

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.console.settings import ConsoleSettings
from hardpoint_plugins.picture import Watcher
from hardpoint_plugins.world import Terrain

if TYPE_CHECKING:
    from hardpoint_plugins.console.bridge import Bridge
    from hardpoint_plugins.console.news import News


class ConsolePlugin:
    requires = ("picture", "designations", "milestones")

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._settings = hp.settings_as(ConsoleSettings)
        self._news: News | None = None
        self._bridge: Bridge | None = None

    @hookimpl
    def use_terrain(self, terrain: Terrain) -> None:
        self._terrain = terrain
        if self._bridge:
            self._bridge.ground.terrain = terrain

    @hookimpl
    def watch_picture(self) -> Watcher | None:
        admin, enabled = self._hp.admin, self._settings.enabled
        if not admin.dry and (admin.real_time if enabled is None else enabled):
            from hardpoint_plugins.console.news import News

            self._news = News(self._hp)
        return self._news

    @hookimpl
    def on_start(self) -> None:
        if self._news is None:
            return
        from hardpoint_plugins.console.bridge import Bridge

        hp = self._hp
        self._bridge = bridge = Bridge(hp, self._settings, self._news, self._terrain)
        hp.own(bridge.close)
        hp.own(hp.admin.listen(self._news.hear).cancel)
        hp.system("hand_over", lambda components, dt: bridge.frame(), {"point": "post_frame"})

    @hookimpl
    def on_settings(self) -> None:
        saved = self._hp.settings_as(ConsoleSettings)
        self._settings = msgspec.structs.replace(
            self._settings, passwords=saved.passwords, allowed_hosts=saved.allowed_hosts
        )
        if saved != self._settings:
            self._hp.warn("the new console.enabled, host and port take effect at the next start.")
        if self._bridge:
            self._bridge.settings = self._settings
