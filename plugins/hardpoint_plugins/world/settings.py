"""The `[world]` table, and the units that it adds to those of the source."""

from msgspec.structs import replace

from hardpoint import PluginHandle, Record, suggest
from hardpoint_plugins.world.opening import OpenedSource, is_address
from hardpoint_plugins.world.permissions import Allowed
from hardpoint_plugins.world.records import Name, UnitSpec, ZoneSpec
from hardpoint_plugins.world.terrain.setting import TerrainSetting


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


def own_units_of(hp: PluginHandle, settings: WorldSettings, opened: OpenedSource) -> tuple[UnitSpec, ...]:
    _check_names(hp, settings, opened)
    units = tuple(_with_attributes(hp, spec) for spec in settings.units)
    if not opened.is_live:
        return units
    # One mission serves at the desk and on the server, so its made-up players are no mistake.
    if players := [*settings.players, *(spec.player for spec in units if spec.player)]:
        hp.warn(f"only the game has players, so the mission's own are left out: {', '.join(players)}.")
    if names := ", ".join(spec.name for spec in units if not spec.seat):
        hp.log(f"the mission's own units are virtual, so players do not see them: {names:.200}.")
    return tuple(replace(spec, virtual=True, player=None) for spec in units if not spec.seat)


def _with_attributes(hp: PluginHandle, spec: UnitSpec) -> UnitSpec:
    if spec.attributes or not spec.type:
        return spec
    return replace(spec, attributes=hp.hooks.attributes_of_type(type=spec.type, kind=spec.kind) or ())


def _check_names(hp: PluginHandle, settings: WorldSettings, opened: OpenedSource) -> None:
    names = {spec.name for spec in opened.scenario.units}
    for index, spec in enumerate(settings.units):
        if spec.name in names:
            problem = f"is '{spec.name}', as an earlier unit's is; give each unit its own name."
            raise hp.setting_error(problem, "units", index, "name")
        names.add(spec.name)
    if opened.game or (is_address(settings.source) and hp.dry):  # its units come later
        return
    followed = {"units": [each.follows for each in settings.units], "zones": [z.follows for z in settings.zones]}
    for key, units in followed.items():
        for index, unit in enumerate(units):
            if unit and unit not in names:
                raise hp.setting_error(f"names no unit: '{unit}'. {suggest(unit, names)}", key, index, "follows")
