"""Offers a game with a bridge to the world. The listener is imported only when it is needed."""

import os
import re
from typing import TYPE_CHECKING

from hardpoint import MissionError, Place, PluginHandle, hookimpl
from hardpoint_plugins.luanti.designator import HandDesignators
from hardpoint_plugins.bridge.settings import LuantiSettings
from hardpoint_plugins.world import Scenario, Source, Terrain, WorldAccess, facts

if TYPE_CHECKING:
    from hardpoint_plugins.bridge.session import Session


class LuantiPlugin:
    requires = ("world", "ui", "designations")

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._settings = hp.settings_as(LuantiSettings)
        self._session: Session | None = None
        self._designators: HandDesignators | None = None

    @hookimpl
    def open_world_source(self, source: str) -> Scenario | Source | None:
        if not source.lower().startswith("luanti://"):
            return None
        address = re.fullmatch(r"luanti://(?:127\.0\.0\.1|localhost):(\d{1,5})/?", source, re.IGNORECASE)
        if address is None or not 0 < int(address[1]) < 2**16:
            problem = "a game is written luanti://127.0.0.1:PORT. The host listens only there."
            raise MissionError(problem, Place("world.source"))
        if self._hp.dry:
            return Scenario()
        if not (secret := self._settings.secret or os.environ.get("HARDPOINT_LUANTI_SECRET")):
            raise self._hp.setting_error("is needed for a live game. hardpoint luanti install prints it.", "secret")
        return self._listen(int(address[1]), secret)

    @hookimpl
    def default_terrain(self) -> None:
        if self._session:
            Terrain.prepare()

    @hookimpl
    def join_world(self, world: WorldAccess) -> None:
        self._weapons = world.weapons

    @hookimpl
    def on_start(self) -> None:
        self._designators = HandDesignators(self._hp)
        if self._session:
            self._session.start(self._weapons)
            self._hp.system("answer", self._end_frame, {"point": "post_frame"})

    @hookimpl
    def on_settings(self) -> None:
        if self._session:
            self._session.use_settings(self._hp.settings_as(LuantiSettings))

    @hookimpl
    def hear_fact(self, fact: facts.Fact) -> None:
        if self._designators and isinstance(fact, facts.Lased):
            self._designators.lase(fact)
        elif self._designators and isinstance(fact, facts.Unlased):
            self._designators.switch_off(fact.player)

    def _end_frame(self, components: object, dt: float) -> None:
        assert self._session
        self._session.answer()

    def _listen(self, port: int, secret: str) -> Source:
        from hardpoint_plugins.bridge.listener import Listener
        from hardpoint_plugins.bridge.session import Session

        try:
            listener = Listener(port, secret)
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno else error
            advice = "Stop what has it, or give another port here and to hardpoint luanti install."
            raise MissionError(f"cannot listen on port {port} ({reason}). {advice}", Place("world.source")) from None
        self._hp.own(listener.close)
        self._hp.log(f"waiting for the game on 127.0.0.1:{port}.")
        self._session = Session(self._hp, listener, self._settings)
        return self._session
