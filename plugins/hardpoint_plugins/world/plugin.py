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
from hardpoint_plugins.world.population import Population
from hardpoint_plugins.world.records import (
    Name,
    PlayerJoined,
    PlayerLeft,
    Scenario,
    UnitDestroyed,
    UnitSpawned,
    UnitSpec,
    Zone,
)
from hardpoint_plugins.world.service import World
from hardpoint_plugins.world.terrain import Terrain
from hardpoint_plugins.world.terrain.setting import TerrainSetting, make_terrain


class WorldSettings(Record, frozen=True):
    source: str | None = None
    """A file or URL, such as a `.miz`, to which `units` and `zones` are added."""
    terrain: TerrainSetting = "flat"
    """`flat`, made-up hills, or SRTM `.hgt` files."""
    units: tuple[UnitSpec, ...] = ()
    zones: tuple[Zone, ...] = ()
    players: dict[Name, str] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """Who starts in which seat or unit."""


class WorldHooks:
    @hookspec(firstresult=True)
    def open_world_source(self, source: str) -> Scenario | None:
        """Open `source`, a file's full path or a URL. Return None if it is not of this plugin's kind."""

    @hookspec
    def use_terrain(self, terrain: Terrain) -> None:
        """The ground itself, for work on whole arrays. Called once, when `world` starts."""


class WorldPlugin:
    events = (UnitSpawned, UnitDestroyed, PlayerJoined, PlayerLeft)
    hookspecs = WorldHooks

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._settings = hp.settings_as(WorldSettings)

    @hookimpl
    def on_start(self) -> None:
        hp, settings, source = self._hp, self._settings, self._open_source()
        self._refuse_namesakes(source)
        self._population = Population(make_terrain(hp, settings.terrain, source))
        world = World(hp, self._population, Scenario(source.units + settings.units, source.zones + settings.zones))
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

    def _open_source(self) -> Scenario:
        hp, source = self._hp, self._settings.source
        if source and "://" not in source:
            if not hp.path(source).is_file():
                raise hp.setting_error(f"names no file: '{source}'. Paths start from the mission's folder.", "source")
            source = str(hp.path(source))
        source = source or str(hp.source or "")
        if not source or (hp.admin.dry and "://" in source):
            return Scenario()
        scenario: Scenario | None = hp.hooks.open_world_source(source=source)
        if scenario is None:
            raise MissionError(
                "no plugin can open this. Run a folder with a mission.toml, or a .miz; add a mod with --mods.",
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
