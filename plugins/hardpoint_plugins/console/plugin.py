"""Starts the console when the host runs in real time."""

import re
from typing import TYPE_CHECKING

import msgspec

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.console.settings import ConsoleSettings
from hardpoint_plugins.picture import Watcher
from hardpoint_plugins.world import Terrain, WorldAccess

if TYPE_CHECKING:
    from hardpoint_plugins.console.feeds.outbox import WorkerOutbox
    from hardpoint_plugins.console.frame_side import FrameSide
    from hardpoint_plugins.console.protocol import AdminRequest


class ConsolePlugin:
    requires = ("picture", "designations", "milestones")

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._settings = self._read_settings()
        self._outbox: WorkerOutbox | None = None
        self._frame_side: FrameSide | None = None

    @hookimpl
    def use_terrain(self, terrain: Terrain) -> None:
        self._terrain = terrain
        if self._frame_side:
            self._frame_side.ground.terrain = terrain

    @hookimpl
    def join_world(self, world: WorldAccess) -> None:
        self._world = world

    @hookimpl
    def watch_picture(self) -> Watcher | None:
        admin, enabled = self._hp.admin, self._settings.enabled
        if (admin.replaying or not self._hp.dry) and (admin.real_time if enabled is None else enabled):
            from hardpoint_plugins.console.feeds.outbox import WorkerOutbox

            self._outbox = WorkerOutbox(self._hp, self._world)
        return self._outbox

    @hookimpl
    def on_start(self) -> None:
        hp = self._hp
        if self._outbox is None and not hp.admin.replaying:
            return
        from hardpoint_plugins.console.actions import AdminActions
        from hardpoint_plugins.console.protocol import AdminRequest

        self._actions = AdminActions(hp, self._world)
        send = hp.inlet("requests", tuple[int, AdminRequest], self._change)
        if self._outbox is None:
            return
        from hardpoint_plugins.console.frame_side import FrameSide

        self._frame_side = frame_side = FrameSide(
            hp, self._settings, self._outbox, self._terrain, self._world, self._actions, send
        )
        hp.own(frame_side.close)
        hp.admin.last_words.append(frame_side.say_farewell)
        hp.own(hp.admin.listen(self._outbox.hear).cancel)
        hp.system("hand_over", lambda components, dt: frame_side.frame(), {"point": "post_frame"})
        if hp.admin.replay:
            hp.admin.replay.watch(frame_side.frame, frame_side.is_watched)

    @hookimpl
    def on_settings(self) -> None:
        saved = self._read_settings()
        self._settings = msgspec.structs.replace(
            self._settings, passwords=saved.passwords, allowed_hosts=saved.allowed_hosts, zones=saved.zones
        )
        if saved != self._settings and not self._hp.admin.replaying:
            self._hp.warn("the new console.enabled, host, port and token take effect at the next start.")
        if self._frame_side:
            self._frame_side.settings = self._settings

    def _change(self, asked: tuple[int, "AdminRequest"]) -> str | None:
        """Describes a recorded request that no longer matches, for a replay's report."""
        if self._frame_side and not self._hp.admin.replaying:
            self._frame_side.answer(asked)
            return None
        request = asked[1]
        if request.action not in self._actions.changes | self._actions.reads:
            return f"the console's action '{request.action}'"
        match self._actions.do(request).status != 200, request.action, request.arguments:
            case True, "click", [player, [*path]]:
                return f"{player}'s click on {'/'.join(map(str, path))}, in the console"
        return None

    def _read_settings(self) -> ConsoleSettings:
        """The gate never locks the right token out, so it must be too long to guess. It also goes in a link."""
        settings = self._hp.settings_as(ConsoleSettings)
        if self._hp.admin.replaying:  # a journal must not open this machine to others, or choose who may enter
            safe = ("zones", "port") if settings.port >= 1024 or not settings.port else ("zones",)
            given = [key for key in settings.__struct_fields__ if key in safe or self._hp.is_overridden(key)]
            settings = ConsoleSettings(**{key: getattr(settings, key) for key in given})
        if settings.token is not None and not re.fullmatch(r"[A-Za-z0-9_-]{16,}", settings.token):
            problem = (
                "must be 16 or more letters, digits, - or _. "
                'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'
            )
            raise self._hp.setting_error(problem, "token")
        return settings
