"""The `world.terrain` setting, and the terrain that it describes."""

from statistics import median
from typing import Annotated

from msgspec import Meta

from hardpoint import PluginHandle, Record, suggest
from hardpoint_plugins.world.records import Point, Scenario
from hardpoint_plugins.world.terrain import Terrain


class Hills(Record, frozen=True):
    hills: Annotated[float, Meta(ge=0, le=10_000)]
    """The highest top, in metres."""
    seed: int = 0
    size: Annotated[float, Meta(ge=1000, le=2_000_000)] = 100_000
    """The side of the square that they cover, in metres."""
    centre: Point | None = None
    """By default, the origin, or the middle of a source's units."""


TerrainSetting = str | Hills | tuple[str, ...]


def make_terrain(hp: PluginHandle, setting: TerrainSetting, source: Scenario) -> Terrain:
    if setting in ("flat", ()) or (isinstance(setting, Hills) and not setting.hills):
        return Terrain()
    from hardpoint_plugins.world.terrain.hills import make_hills
    from hardpoint_plugins.world.terrain.relief import Relief
    from hardpoint_plugins.world.terrain.srtm import read_tiles

    if isinstance(setting, Hills):
        centre = setting.centre or _middle(source)
        return Relief(make_hills(setting.hills, setting.seed, setting.size, centre.x, centre.z))
    names = (setting,) if isinstance(setting, str) else setting
    for name in names:
        if not (path := hp.path(name)).is_file():
            choices = ["flat", *(each.name for each in path.parent.glob("*.hgt*"))]
            problem = f"names no file: '{name}'. {suggest(path.name, choices)} Hills are {{ hills = 400 }}."
            raise hp.setting_error(problem, "terrain")
    tiles = read_tiles([hp.path(name) for name in names])
    if source.projection is None:
        relief = Relief(tiles.as_grid())
        relief.projection = tiles.projection()
        return relief
    from hardpoint_plugins.world.terrain.projected import project

    return Relief(project(tiles, source.projection))


def _middle(source: Scenario) -> Point:
    """A game's missions lie far from its map's origin, so their hills go where their units are."""
    places = [unit.position for unit in source.units] or [Point(x=0, z=0)]
    return Point(x=median(place.x for place in places), z=median(place.z for place in places))
