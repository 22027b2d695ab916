"""Builds the world from a source and from the mission's own units."""

from hardpoint import (
    HardpointError,
    MissionError,
    Place,
    PluginHandle,
    Record,
    hookimpl,
    hookspec,
)
from hardpoint_plugins.world.mirror import Feed, Mirror
from hardpoint_plugins.world.population import Population
from hardpoint_plugins.world.records import (
    Name,
    PlayerJoined,
    PlayerLeft,
    RoundStarted,
    Scenario,
    UnitDestroyed,
    UnitSpawned,
    UnitSpec,
    WorldEnded,
    Zone,
)
from hardpoint_plugins.world.roster import Roster
from hardpoint_plugins.world.service import World
from hardpoint_plugins.world.terrain import Terrain
from hardpoint_plugins.world.terrain.setting import TerrainSetting, make_terrain


class WorldSettings(Record, frozen=True):
    source: str | None = None
    """A `.miz`, an `.acmi`, or a `tacview://` or `dcs://` address. `units` and `zones` are added to it."""
    terrain: TerrainSetting | None = None
    """`flat`, made-up hills, or SRTM `.hgt` files. By default, what a live game gave of that map, or else flat."""
    units: tuple[UnitSpec, ...] = ()
    zones: tuple[Zone, ...] = ()
    players: dict[Name, str] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """Who starts in which seat or unit."""


class WorldHooks:
    @hookspec(firstresult=True)
    def open_world_source(self, source: str) -> Scenario | Feed | None:
        """Open `source`, a file's full path or a URL. Return None if it is not of this plugin's kind."""

    @hookspec(firstresult=True)
    def default_terrain(self) -> Terrain | None:
        """The ground for a mission that names none. Called after `open_world_source`."""

    @hookspec
    def use_terrain(self, terrain: Terrain) -> None:
        """The ground itself, for work on whole arrays. Called as `world` starts, and when a feed changes it."""


class WorldPlugin:
    events = (UnitSpawned, UnitDestroyed, PlayerJoined, PlayerLeft, RoundStarted, WorldEnded)
    hookspecs = WorldHooks

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._settings = hp.settings_as(WorldSettings)
        self._feed: Feed | None = None

    @hookimpl
    def on_start(self) -> None:
        hp, settings, opened = self._hp, self._settings, self._open_source()
        source, self._feed = (opened, None) if isinstance(opened, Scenario) else (opened.scenario, opened)
        self._refuse_namesakes(source)
        self._population = population = Population(self._terrain(source))
        roster = Roster(hp, population, source.units + settings.units)
        projection = source.projection or population.terrain.projection
        self._mirror = Mirror(hp, population, roster, projection, own_terrain=settings.terrain is not None)
        if self._feed:
            self._mirror.players = {spec.name: spec.player for spec in source.units}
            self._feed.advance(self._mirror)
        world = World(hp, population, roster, self._mirror, source.zones + settings.zones)
        for player, unit in settings.players.items():
            try:
                world.join(player, unit)
            except HardpointError as error:
                raise hp.setting_error(f"cannot be used: {str(error).rstrip('.')}.", "players", player) from None
        hp.provide("world", world)
        hp.hooks.use_terrain(terrain=self._population.terrain)

    @hookimpl
    def on_tick(self) -> None:
        self._population.advance(self._hp.now())
        if self._feed:
            self._feed.advance(self._mirror)

    def _terrain(self, source: Scenario) -> Terrain:
        if self._settings.terrain is None:
            return self._hp.hooks.default_terrain() or Terrain()
        return make_terrain(self._hp, self._settings.terrain, source)

    def _open_source(self) -> Scenario | Feed:
        hp, source = self._hp, self._settings.source
        if source and "://" not in source:
            if not hp.path(source).is_file():
                raise hp.setting_error(f"names no file: '{source}'. Paths start from the mission's folder.", "source")
            source = str(hp.path(source))
        source = source or str(hp.source or "")
        if not source:
            return Scenario()
        scenario: Scenario | Feed | None = hp.hooks.open_world_source(source=source)
        if scenario is None:
            raise MissionError(
                "no plugin can open this. Run a folder with a mission.toml, a .miz or an .acmi; add a mod with --mods. "
                "A live source begins with dcs:// or tacview://.",
                Place(source),
            )
        return scenario

    def _refuse_namesakes(self, source: Scenario) -> None:
        names = {spec.name for spec in source.units}
        for index, spec in enumerate(self._settings.units):
            if spec.name in names:
                problem = f"is '{spec.name}', as an earlier unit's is; give each unit its own name."
                raise self._hp.setting_error(problem, "units", index, "name")
            names.add(spec.name)
