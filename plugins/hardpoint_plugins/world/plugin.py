"""Builds the world from a source and from the mission's own units."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

import hardpoint_lua
from hardpoint import BadValue, HardpointError, PluginHandle, hookimpl
from hardpoint_plugins.world.access import WorldAccess
from hardpoint_plugins.world.applier import Applier
from hardpoint_plugins.world.dispatcher import Dispatcher
from hardpoint_plugins.world.events import WORLD_EVENTS
from hardpoint_plugins.world.fact_codec import FactCodec
from hardpoint_plugins.world.facts import Clicked, Fact, Ground, Moved, SourceChanged
from hardpoint_plugins.world.hooks import GameProfile, WorldHooks
from hardpoint_plugins.world.lua_rows import LuaRows
from hardpoint_plugins.world.opening import OpenedSource, is_address, open_source
from hardpoint_plugins.world.permission_checks import check_calls
from hardpoint_plugins.world.permissions import CallPermissions
from hardpoint_plugins.world.players import MadeUpPlayers
from hardpoint_plugins.world.records import Scenario, UnitSpec
from hardpoint_plugins.world.replayed import ReplayedSource
from hardpoint_plugins.world.rulebook import Rulebook
from hardpoint_plugins.world.saving import SavedWorld, Saver
from hardpoint_plugins.world.service import World
from hardpoint_plugins.world.settings import WorldSettings, own_units_of
from hardpoint_plugins.world.simulation.source import SimulatedSource, is_there_at
from hardpoint_plugins.world.source import SourceStatus, Tell
from hardpoint_plugins.world.state import State
from hardpoint_plugins.world.terrain import Terrain
from hardpoint_plugins.world.terrain.setting import make_terrain

if TYPE_CHECKING:
    from hardpoint import Check


class WorldPlugin:
    events = WORLD_EVENTS
    hookspecs = WorldHooks

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._settings = hp.settings_as(WorldSettings)
        self._last_status: object = None

    @hookimpl
    def on_start(self) -> None:
        hp, settings = self._hp, self._settings
        given, self._game, is_live = opened = open_source(hp, settings.source)
        own_units, has_address = own_units_of(hp, settings, opened), is_address(settings.source)
        profiles: list[GameProfile] = hp.hooks.game_profile(source=settings.source or "")
        self._state = state = self._empty_state(opened, own_units, profiles)
        simulated = Applier(hp, state, settings.terrain is not None, from_game=False)
        self._from_game = Applier(hp, state, settings.terrain is not None, from_game=True)
        self._tell = simulated.apply
        self._simulation = SimulatedSource(hp, state, self._tell)
        self._place(given.units, self._from_game if self._game else simulated)
        self._place(own_units, simulated)
        hp.inlet("facts", FactCodec, self._hear_game, self._poll_game, self._advance)
        hp.poll("facts")
        self._saver = Saver(state, own_units, self._simulation.expect)
        hp.admin.checkpoints.include(SavedWorld, self._saved, self._put_back)
        if is_live:
            hp.admin.restart_after_crashes()
        self._dispatcher = dispatcher = Dispatcher(hp, state, self._simulation, self._game, is_live)
        hp.admin.permission_lists.append(lambda mod: dispatcher.permissions.of(mod, hp.asked_by(mod)))
        dispatcher.permissions = self._permissions()
        dispatcher.checks_a_live_game = has_address and hp.admin.dry and self._game is None
        before_spawn: list[Callable[[str], None]] = []
        self._rules = rules = Rulebook(hp, state, dispatcher)
        self._simulation.allows_harm = rules.allows_harm
        world = World(hp, state, dispatcher, rules, before_spawn)
        for player, unit in {} if is_live else settings.players.items():
            try:
                world.join(player, unit)
            except HardpointError as error:
                raise hp.setting_error(f"cannot be used: {str(error).rstrip('.')}.", "players", player) from None
        hp.provide("world", world)
        hp.admin.debugger_views["Units"] = lambda: {unit.name: unit for unit in world.units()}
        hp.provide("_world_players", MadeUpPlayers(state, dispatcher, rules))
        hp.provide("_world_water", state.water)
        hp.offer_lua_front("world", Path(hardpoint_lua.__file__).with_name("world") / "front.lua", LuaRows(state))
        hp.hooks.use_terrain(terrain=state.population.terrain)
        access = WorldAccess(
            self._tell, dispatcher.give, state.weapons, state.revision, state.fine_revision, self._source_status,
            dispatcher.on_behalf_of, self._simulation.skip, state.remains, state.is_present, state.flags,
            knows_all_names=not (self._game or has_address), keeps_time=bool(self._game and self._game.keeps_time),
            has_own_flags=bool(settings.source or hp.source) and all(each.has_flags for each in profiles),
            before_spawn=before_spawn.append, bullseyes=lambda: state.bullseyes,
            orders=dispatcher, people=state.people, rules=rules,
            virtual_units=lambda: [*own_units, *(body.spec for body in state.bodies.values() if body.spec.virtual)],
        )  # fmt: skip
        hp.hooks.join_world(world=access)

    @hookimpl
    def on_settings(self) -> None:
        settings = self._hp.settings_as(WorldSettings)
        self._dispatcher.permissions = self._permissions()
        self._state.people.use_roles(settings.roles)
        if replace(settings, allow=self._settings.allow, roles=self._settings.roles) != self._settings:
            self._hp.warn("the new [world] settings take effect at the next start.")

    @hookimpl
    def on_check(self, check: "Check") -> None:
        check_calls(self._hp, self._dispatcher, check)

    def _empty_state(self, opened: OpenedSource, own_units: tuple[UnitSpec, ...], profiles: list[GameProfile]) -> State:
        given = opened.scenario
        zones = given.zones + tuple(spec.zone() for spec in self._settings.zones)
        state = State(self._hp, replace(given, units=given.units + own_units, zones=zones), self._terrain(given))
        state.people.names_are_ids = not opened.is_live
        state.people.game_roles = [role for each in profiles for role in each.roles]
        state.people.ignores_case = any(each.ignores_case for each in profiles)
        state.people.use_roles(self._settings.roles)
        return state

    def _place(self, units: tuple[UnitSpec, ...], applier: Applier) -> None:
        for spec in units:
            if is_there_at(spec, 0):
                applier.place(spec)
            else:
                self._simulation.expect(spec)

    def _saved(self, for_a_journal: bool) -> SavedWorld:
        saved, game = self._saver.take(), self._game
        saved.ahead = self._simulation.ahead
        if for_a_journal and game:
            status = SourceChanged(tuple(game.accepts), game.state, game.problem)
            saved.facts = FactCodec().pack([Ground(self._state.population.terrain), status])
        return saved

    def _put_back(self, saved: SavedWorld) -> None:
        self._state.population.now, self._simulation.ahead = self._hp.now(), saved.ahead
        for fact in FactCodec().unpack(saved.facts) if saved.facts else ():
            self._hear_game(fact)
        self._saver.put_back(saved)

    def _permissions(self) -> CallPermissions:
        hp = self._hp
        declared = {name: reads_only for each in hp.hooks.declared_calls() for name, reads_only in each.items()}
        allowed = hp.settings_as(WorldSettings).allow if "allow" in hp.settings else None
        permissions = CallPermissions(allowed, declared, hp.permitted())
        try:
            permissions.check()
        except BadValue as error:
            raise hp.setting_error(error.problem, *error.path) from None
        return permissions

    def _source_status(self) -> SourceStatus | None:
        game = self._game
        if not (game and game.state):
            return None
        return SourceStatus(self._settings.source or "", game.state, game.problem, game.silent_seconds)

    def _advance(self) -> None:
        zones = self._state.zones
        zones.start_watching_if_heard()
        self._state.population.advance(self._hp.now())
        self._simulation.advance(self._tell)
        self._rules.tell_of_refusals()
        self._dispatcher.tell_of_refusals()
        if self._game:
            self._hp.poll("facts")
        zones.tell_of_crossings()

    def _poll_game(self, deliver: Tell) -> None:
        if game := self._game:
            game.advance(deliver)
            if (status := (game.accepts, game.state, game.problem)) != self._last_status:
                self._last_status = status
                deliver(SourceChanged(tuple(game.accepts), game.state, game.problem))

    def _hear_game(self, fact: Fact) -> str | None:
        """Describes a click that found no entry, for a replay's report."""
        if type(fact) is Moved:
            self._from_game.move(fact)
        elif type(fact) is SourceChanged:
            if isinstance(self._game, ReplayedSource):
                self._game.change(fact)
        elif type(fact) is Clicked:
            if not any(self._hp.hooks.hear_fact(fact=fact)):
                return f"{fact.player}'s click on {'/'.join(fact.path)}"
        else:
            self._from_game.apply(fact)
        return None

    def _terrain(self, source: Scenario) -> Terrain:
        hp, setting = self._hp, self._settings.terrain

        def find() -> Ground:
            if setting is None:
                return Ground(hp.hooks.default_terrain() or Terrain())
            return Ground(make_terrain(hp, setting, source))

        terrain = hp.ask("ground", FactCodec, find, Ground(Terrain())).terrain
        terrain.projection = hp.ask("ground_projection", str | None, lambda: terrain.projection, None)
        return terrain
