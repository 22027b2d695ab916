"""Opens recordings and feeds for the world, and starts the recorder and the server. Each is imported when needed."""

from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.tacview.notes import ImportNoted
from hardpoint_plugins.tacview.settings import TacviewSettings
from hardpoint_plugins.world import Scenario, Source, Terrain, WorldAccess

if TYPE_CHECKING:
    from hardpoint_plugins.tacview.live import Live
    from hardpoint_plugins.tacview.replay import Replay
    from hardpoint_plugins.tacview.server import Server


class TacviewPlugin:
    requires = ("world", "designations", "milestones", "picture")
    events = (ImportNoted,)

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._settings = hp.settings_as(TacviewSettings)
        self._played: Path | None = None
        self._replay: Replay | None = None
        self._live: Live | None = None
        self._server: Server | None = None
        self._terrain = Terrain()

    @hookimpl
    def open_world_source(self, source: str) -> Scenario | Source | None:
        if source.lower().startswith("tacview://"):
            from hardpoint_plugins.tacview.live import Live, read_address

            if self._hp.dry:
                read_address(source)
                return Source() if self._hp.admin.dry else Scenario()  # `check` must see that it takes no orders
            self._live = Live(self._hp, source, self._settings, self._ground)
            self._hp.own(self._live.close)
            return self._live
        if source.lower().endswith((".acmi", ".acmi.zip", ".acmi.txt")):
            from hardpoint_plugins.tacview.replay import Replay

            self._played = Path(source)
            self._replay = Replay(self._hp, self._played, self._settings, self._ground)
            self._hp.own(self._replay.close)
            return self._replay
        return None

    @hookimpl
    def join_world(self, world: WorldAccess) -> None:
        self._weapons = world.weapons

    @hookimpl
    def use_terrain(self, terrain: Terrain) -> None:
        self._terrain = terrain

    @hookimpl
    def on_start(self) -> None:
        if self._settings.serve and not self._hp.dry:
            self._serve()
        # A check looks at the path. A test records only where it asks to, never over the mission's recording.
        wanted = not self._hp.dry or self._hp.admin.dry or self._hp.is_overridden("record")
        if self._settings.record is not None and wanted:
            self._record(self._hp.path(self._settings.record))

    @hookimpl
    def on_settings(self) -> None:
        saved, settings = self._hp.settings_as(TacviewSettings), self._settings
        serve = saved.serve if self._server else settings.serve
        self._settings = msgspec.structs.replace(settings, password=saved.password, serve=serve)
        if saved != self._settings:
            self._hp.warn("of the new [tacview] settings, only changed passwords take effect before the next start.")
        if self._live:
            self._live.receiver.password = str(saved.password)
        if self._server:
            self._server.listener.set_passwords(serve)

    def _ground(self, x: float, z: float) -> float:
        return self._terrain.height(x, z)

    def _record(self, path: Path) -> None:
        from hardpoint_plugins.tacview.recorder import AcmiRecorder

        hp = self._hp
        if self._played and path.exists() and path.samefile(self._played):
            raise hp.setting_error("is the recording that is being played. Choose another name.", "record")
        if path.is_dir() or not path.parent.is_dir():
            raise hp.setting_error("must name a file, in a folder that exists.", "record")
        if hp.admin.dry:
            return
        try:
            recorder = AcmiRecorder(hp, path, self._settings, self._weapons)
        except OSError as error:
            raise hp.setting_error(f"cannot be written ({error.strerror}). Choose another place.", "record") from None
        hp.every(hp.tick_seconds, recorder.tick)
        hp.on("stop", recorder.close)

    def _serve(self) -> None:
        from hardpoint_plugins.tacview.server import Server

        hp, settings = self._hp, self._settings
        try:
            self._server = server = Server(hp, settings, self._weapons, lambda: self._terrain)
        except (OSError, UnicodeError) as error:
            problem = f"cannot be served on {settings.host}:{settings.port} ({error}). Change tacview.port or host."
            raise hp.setting_error(problem, "serve") from None
        hp.every(hp.tick_seconds, server.tick)
        hp.own(server.listener.close)
        hp.log(f"serving the {' and '.join(settings.serve)} picture on {settings.host}:{server.listener.port}.")
