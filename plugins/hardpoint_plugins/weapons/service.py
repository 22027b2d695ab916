"""The `weapons` service."""

from typing import Annotated

from msgspec import Meta

from hardpoint import BadValue, HardpointError, PluginHandle, Record, suggest
from hardpoint_plugins.designations import Designations
from hardpoint_plugins.weapons.flights import Aim, Flights
from hardpoint_plugins.weapons.shown import ShownWeapons, ShowOptions
from hardpoint_plugins.world import Name, Point, Unit, Weapon, World, WorldAccess


class FireOptions(Record, frozen=True):
    """Give one of `target`, `position` and `code`."""

    target: Name | None = None
    """A unit to follow."""
    position: Point | None = None
    code: int | str | None = None
    """Follow the nearest laser spot on this code."""
    weapon: Name = "missile"
    """What events call it."""
    speed: Annotated[float, Meta(gt=0, le=1e5)] = 300
    power: Annotated[float, Meta(ge=0, le=1e9)] = 100
    """In kg of TNT, as for `world.explode`."""

    def __post_init__(self) -> None:
        if [self.target, self.position, self.code].count(None) != 2:
            raise BadValue("needs exactly one of target, position and code")


class Weapons:
    """Weapons in flight. Like units they have no owner, so one flies on through its mod's reload."""

    def __init__(self, hp: PluginHandle, access: WorldAccess, flights: Flights, shown: ShownWeapons) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._designations: Designations = hp.use("designations")
        self._in_flight = access.weapons
        self._permits = access.orders.permits
        self._flights = flights
        self._shown = shown

    def fire(self, unit: str | Point, options: FireOptions) -> int | None:
        """Launch a weapon from a unit or a point. Gives its id; nothing if a unit is dead, or it may not explode."""
        shooter = self._unit(unit) if isinstance(unit, str) else self._world.locate(unit)
        if (options.target and not self._unit(options.target)) or not shooter:
            return None
        mod = self._hp.caller() or self._hp.id
        aim = self._aim(options)
        if not self._permits("explode", mod):  # or players would see it fly
            return None
        self._flights.launch(mod, shooter, options.weapon, aim, options.speed, options.power)
        return self._in_flight()[-1].id

    def show(self, key: Name, options: ShowOptions) -> None:
        """Report a weapon that your mod flies by itself, so that maps draw it. It goes 2 s after the last report."""
        self._shown.show(self._hp.caller() or self._hp.id, key, options)

    def hide(self, key: Name) -> None:
        """End a weapon that your mod has shown. It does not explode."""
        self._shown.hide(self._hp.caller() or self._hp.id, key)

    def in_flight(self) -> tuple[Weapon, ...]:
        """Every weapon in the air, whoever fired it, oldest first."""
        return self._in_flight()

    def _aim(self, options: FireOptions) -> Aim:
        if options.position:
            return self._world.locate(options.position)
        if options.code is None:
            return str(options.target)
        self._designations.all(options.code)  # refuses what is no laser code
        return int(options.code)

    def _unit(self, name: str) -> Unit | None:
        unit = self._world.unit(name)
        if unit is None and not self._world.is_dead(name):
            raise HardpointError(f"there is no live unit '{name}'. {suggest(name, self._world.names())}")
        return unit
