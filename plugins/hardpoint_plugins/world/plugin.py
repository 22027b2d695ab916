"""Builds the world from a source and from the mission's own units."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

import hardpoint_lua
from hardpoint import (
    BadValue,
    HardpointError,
    MissionError,
    Place,
    PluginHandle,
    Record,
    hookimpl,
    hookspec,
    suggest,
)
from hardpoint_plugins.world.access import WorldAccess
from hardpoint_plugins.world.applier import Applier
from hardpoint_plugins.world.dispatcher import Dispatcher
from hardpoint_plugins.world.events import WORLD_EVENTS
from hardpoint_plugins.world.fact_codec import FactCodec
from hardpoint_plugins.world.facts import Clicked, Fact, Ground, Moved, SourceChanged
from hardpoint_plugins.world.legs import Legs
from hardpoint_plugins.world.mirror import Feed, FeedSource
from hardpoint_plugins.world.permissions import Allowed, CallPermissions
from hardpoint_plugins.world.players import MadeUpPlayers
from hardpoint_plugins.world.records import Kind, Name, Scenario, UnitSpec, ZoneSpec
from hardpoint_plugins.world.replayed import Opening, ReplayedSource
from hardpoint_plugins.world.rulebook import Rulebook
from hardpoint_plugins.world.saving import SavedWorld, Saver
from hardpoint_plugins.world.service import World
from hardpoint_plugins.world.simulation.source import SimulatedSource, is_there_at
from hardpoint_plugins.world.source import Source, SourceStatus, Tell
from hardpoint_plugins.world.state import State
from hardpoint_plugins.world.terrain import Terrain
from hardpoint_plugins.world.terrain.setting import TerrainSetting, make_terrain
from hardpoint_plugins.world.unasked import check_calls

if TYPE_CHECKING:
    from hardpoint import Check


class WorldSettings(Record, frozen=True):
    source: str | None = None
    """A `.miz`, an `.acmi`, or a live source's address, such as `luanti://127.0.0.1:10390`."""
    terrain: TerrainSetting | None = None
    """`flat`, made-up hills, or SRTM `.hgt` files. By default, what a live game gave of that map, or else flat."""
    units: tuple[UnitSpec, ...] = ()
    zones: tuple[ZoneSpec, ...] = ()
    players: dict[Name, str] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """Who starts in which seat or unit."""
    allow: dict[str, Allowed] = {}  # noqa: RUF012
    """For each mod, the calls that may reach a live game. "*" is every mod, and "milestones" the mission's table."""
    roles: dict[Name, tuple[Name, ...] | Name] = {}  # noqa: RUF012
    """For each role, its players' lasting ids: the UCID in DCS, and the name in Luanti."""


class WorldHooks:
    @hookspec(firstresult=True)
    def open_world_source(self, source: str) -> Scenario | Source | Feed | None:
        """Open `source`, a file's full path or a URL. Return None if it is not of this plugin's kind."""

    @hookspec(firstresult=True)
    def default_terrain(self) -> Terrain | None:
        """The ground for a mission that names none. Called after `open_world_source`."""

    @hookspec(firstresult=True)
    def attributes_of_type(self, type: str, kind: Kind) -> tuple[str, ...] | None:
        """For a unit in `[[world.units]]` that lists none. Return None for a type that is not known."""

    @hookspec
    def declared_calls(self) -> Mapping[str, bool] | None:
        """A game's own calls, which `[world.allow]` may name. For each, whether it only reads."""

    @hookspec
    def game_roles(self, source: str) -> Collection[str] | None:
        """The roles that a game gives by itself, which need no line in `[world.roles]`. `source` may be empty."""

    @hookspec(firstresult=True)
    def game_ignores_case(self, source: str) -> bool | None:
        """True if that source's game takes a player's name in any case for the same player."""

    @hookspec
    def use_terrain(self, terrain: Terrain) -> None:
        """The ground itself, for work on whole arrays. Called as `world` starts, and when a source changes it."""

    @hookspec
    def join_world(self, world: WorldAccess) -> None:
        """For a plugin that adds to the simulation, or shows all of it. Called once, as `world` starts."""

    @hookspec
    def hear_fact(self, fact: Fact) -> bool | None:
        """A fact that is not about the world itself: a player's chat, click, mark or laser, the clock, a new round.

        Return True for a click that pressed an entry.
        """


class WorldPlugin:
    events = WORLD_EVENTS
    hookspecs = WorldHooks

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._settings = hp.settings_as(WorldSettings)
        self._last_status: object = None
        self._live = "://" in (self._settings.source or "")
        self._game_is_live = False

    @hookimpl
    def on_start(self) -> None:
        hp, settings, opened = self._hp, self._settings, self._open_live() if self._live else self._open_source()
        self._game = (
            None if isinstance(opened, Scenario) else opened if isinstance(opened, Source) else FeedSource(opened)
        )
        given = opened if isinstance(opened, Scenario) else opened.scenario
        self._check_names(given)
        own_units = tuple(map(self._with_attributes, settings.units))
        if self._game_is_live:
            own_units = self._made_virtual(own_units)
        zones = given.zones + tuple(spec.zone() for spec in settings.zones)
        self._state = state = State(
            hp, replace(given, units=given.units + own_units, zones=zones), self._terrain(given)
        )
        state.people.names_are_ids = not self._game_is_live
        state.people.game_roles = [role for each in hp.hooks.game_roles(source=settings.source or "") for role in each]
        state.people.ignores_case = bool(hp.hooks.game_ignores_case(source=settings.source or ""))
        state.people.use_roles(settings.roles)
        simulated, self._from_game = (Applier(hp, state, settings.terrain is not None, each) for each in (False, True))
        self._tell = simulated.apply
        self._simulation = SimulatedSource(hp, state, self._tell)
        for units, applier in ((given.units, self._from_game if self._game else simulated), (own_units, simulated)):
            for spec in units:
                if is_there_at(spec, 0):
                    applier.place(spec)
                else:
                    self._simulation.expect(spec)
        hp.inlet("facts", FactCodec, self._hear_game, self._poll_game, self._advance)
        hp.poll("facts")
        self._saver = Saver(state, own_units, self._simulation.expect)
        hp.admin.checkpoints.include(SavedWorld, self._saved, self._put_back)
        if self._game_is_live:
            hp.admin.restart_after_crashes()
        self._dispatcher = dispatcher = Dispatcher(hp, state, self._simulation, self._game, self._game_is_live)
        hp.admin.permission_lists.append(lambda mod: dispatcher.permissions.of(mod, hp.asked_by(mod)))
        dispatcher.permissions = self._permissions()
        dispatcher.checks_a_live_game = self._live and hp.admin.checking and self._game is None
        before_spawn: list[Callable[[str], None]] = []
        self._rules = rules = Rulebook(hp, state, dispatcher)
        self._simulation.allows_harm = rules.allows_harm
        world = World(hp, state, dispatcher, rules, before_spawn)
        for player, unit in {} if self._game_is_live else settings.players.items():
            try:
                world.join(player, unit)
            except HardpointError as error:
                raise hp.setting_error(f"cannot be used: {str(error).rstrip('.')}.", "players", player) from None
        hp.provide("world", world)
        hp.admin.debugger_views["Units"] = lambda: {unit.name: unit for unit in world.units()}
        hp.provide("_world_players", MadeUpPlayers(state, dispatcher, rules))
        hp.provide("_world_water", state.water)
        hp.provide("_world_legs", Legs(state.population))
        hp.offer_lua_front("world", Path(hardpoint_lua.__file__).with_name("world") / "front.lua")
        hp.hooks.use_terrain(terrain=state.population.terrain)
        access = WorldAccess(
            self._tell, dispatcher.give, state.weapons, state.revision, self._source_status,
            dispatcher.on_behalf_of, self._simulation.skip, state.remains, state.is_present, state.flags,
            knows_all_names=not (self._game or self._live), keeps_time=bool(self._game and self._game.keeps_time),
            has_own_flags=bool(settings.source or hp.source) and not str(settings.source).startswith("luanti:"),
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

    def _made_virtual(self, own_units: tuple[UnitSpec, ...]) -> tuple[UnitSpec, ...]:
        """One mission serves at the desk and on the server, so its made-up players are no mistake."""
        if players := [*self._settings.players, *(spec.player for spec in own_units if spec.player)]:
            self._hp.warn(f"only the game has players, so the mission's own are left out: {', '.join(players)}.")
        if names := ", ".join(spec.name for spec in own_units if not spec.seat):
            self._hp.log(f"the mission's own units are virtual, so players do not see them: {names:.200}.")
        return tuple(replace(spec, virtual=True, player=None) for spec in own_units if not spec.seat)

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

    def _with_attributes(self, spec: UnitSpec) -> UnitSpec:
        if spec.attributes or not spec.type:
            return spec
        return replace(spec, attributes=self._hp.hooks.attributes_of_type(type=spec.type, kind=spec.kind) or ())

    def _terrain(self, source: Scenario) -> Terrain:
        hp, setting = self._hp, self._settings.terrain

        def find() -> Ground:
            if setting is None:
                return Ground(hp.hooks.default_terrain() or Terrain())
            return Ground(make_terrain(hp, setting, source))

        terrain = hp.ask("ground", FactCodec, find, Ground(Terrain())).terrain
        terrain.projection = hp.ask("ground_projection", str | None, lambda: terrain.projection, None)
        return terrain

    def _open_live(self) -> Scenario | Source:
        opened: list[Scenario | Source] = []

        def connect() -> Opening:
            found = self._open_source()
            source = found if isinstance(found, Scenario | Source) else FeedSource(found)
            opened.append(source)
            if isinstance(source, Scenario):
                return Opening(source, is_source=False)
            # A feed takes no orders and shows its players nothing, so it is as a recording.
            return Opening(source.scenario, True, source.keeps_time, bool(source.accepts) or source.keeps_time)

        opening = self._hp.ask("opening", Opening, connect, Opening(Scenario(), is_source=False))
        self._game_is_live = opening.is_live
        return opened[0] if opened else ReplayedSource(opening) if opening.is_source else opening.scenario

    def _open_source(self) -> Scenario | Source | Feed:
        hp, source = self._hp, self._settings.source
        # A check lets the source's plugin look at the address. So does a test that gives the address itself.
        asks_plugin = hp.admin.checking or hp.is_overridden("source")
        if self._live and not hp.dry:
            hp.admin.needs_real_time("the live game in world.source")
        elif self._live and not asks_plugin:
            hp.log("the live game in world.source is left alone; an empty simulated world stands in for it.")
            return Scenario()
        if source and not self._live:
            if not (file := hp.keep(hp.path(source))).is_file():
                raise hp.setting_error(f"names no file: '{source}'. Paths start from the mission's folder.", "source")
            source = str(file)
        source = source or (str(hp.keep(hp.source)) if hp.source else "")
        if not source:
            return Scenario()
        scenario: Scenario | Source | Feed | None = hp.hooks.open_world_source(source=source)
        if scenario is None:
            raise MissionError(
                "no plugin can open this. Run a folder with a mission.toml, a .miz or an .acmi; add a mod with --mods. "
                "A live source begins with its plugin's id, as in luanti://127.0.0.1:10390.",
                Place(source),
            )
        return scenario

    def _check_names(self, source: Scenario) -> None:
        names = {spec.name for spec in source.units}
        for index, spec in enumerate(self._settings.units):
            if spec.name in names:
                problem = f"is '{spec.name}', as an earlier unit's is; give each unit its own name."
                raise self._hp.setting_error(problem, "units", index, "name")
            names.add(spec.name)
        if self._game or (self._live and self._hp.dry):  # its units come later
            return
        settings = self._settings
        followed = {"units": [each.follows for each in settings.units], "zones": [z.follows for z in settings.zones]}
        for key, units in followed.items():
            for index, unit in enumerate(units):
                if unit and unit not in names:
                    problem = f"names no unit: '{unit}'. {suggest(unit, names)}"
                    raise self._hp.setting_error(problem, key, index, "follows")
