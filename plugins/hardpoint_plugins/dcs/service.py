"""The `dcs` service."""

import math
from collections.abc import Callable

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.dcs.catalogue.theatres import projection_of, theatre_of
from hardpoint_plugins.dcs.catalogue.types import Catalogue
from hardpoint_plugins.dcs.records import Airfield, DcsSettings, Mgrs, Stand, UnitType
from hardpoint_plugins.world import Kind, Metres, Name, World, WorldAccess, mgrs, projector


class Dcs:
    """The mission's flags, what DCS knows of its maps and unit types, and a live server's own calls."""

    def __init__(
        self, hp: PluginHandle, access: WorldAccess, catalogue: Callable[[], Catalogue], theatre: Callable[[], str]
    ) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._catalogue = catalogue
        self._theatre = theatre
        self._flags, self._orders = access.flags, access.orders
        self._maps = hp.settings_as(DcsSettings).maps

    def flag(self, name: Name) -> float:
        """A user flag's value; 0 if it was never set."""
        return self._world.flag(name)

    def set_flag(self, name: Name, value: float) -> None:
        """Set a user flag, for triggers and every DCS mod."""
        # Scripts set the same value over and over. A live game's copy may differ, so it is always told.
        if self._orders.is_live or value != self._flags.get(name, (0, 0))[0]:
            self._world.set_flag(name, value)

    def flag_age(self, name: Name) -> float:
        """Seconds since the flag became true."""
        return self._hp.now() - self._flags.get(name, (0, 0))[1]

    def theatre(self) -> str:
        """The map's name. A recording's is known by its projection, and is empty if that is no map's."""
        named, projection = self._theatre(), self._world.projection()
        return theatre_of(projection) if projection and projection != projection_of(named, self._maps) else named

    def unit_type(self, name: Name, kind: Kind, category: str = "") -> UnitType:
        """The facts of a type. An unknown one has its kind's."""
        return self._catalogue().unit_type(name, kind, category)

    def kind_of_type(self, name: str) -> Kind | None:
        """Nothing for an unknown type."""
        known = self._catalogue().types.get(name)
        return known.kind if known else None

    def airfields(self) -> tuple[Airfield, ...]:
        """The map's."""
        return tuple(field for field, _ in self._catalogue().airfields(self.theatre()))

    def parking(self, airfield: int) -> tuple[Stand, ...]:
        """An airfield's stands."""
        airfields = self._catalogue().airfields(self.theatre())
        return next((stands for field, stands in airfields if field.id == airfield), ())

    def to_degrees(self, x: Metres, z: Metres) -> tuple[float, ...]:
        """Latitude and longitude."""
        return self._project(z, x, inverse=True)

    def from_degrees(self, latitude: float, longitude: float) -> tuple[float, ...]:
        """x and z."""
        return self._project(longitude, latitude)

    def to_mgrs(self, latitude: float, longitude: float) -> Mgrs:
        """The grid reference, to the metre."""
        return Mgrs(*mgrs.to_mgrs(latitude, longitude))

    def from_mgrs(self, grid: Mgrs) -> tuple[float, ...]:
        """Latitude and longitude."""
        return mgrs.from_mgrs(f"{grid.zone} {grid.square}", grid.easting, grid.northing)

    def _project(self, east: float, north: float, inverse: bool = False) -> tuple[float, ...]:
        """Gives north first."""
        projection = self._world.projection() or projection_of(self._theatre(), self._maps)
        if projection is None:
            raise HardpointError(f"the projection of the map '{self._theatre()}' is not known. Give it in dcs.maps.")
        result: tuple[float, ...] = projector(projection)(east, north, inverse=inverse)
        if not all(map(math.isfinite, result)):
            raise HardpointError("that place is off the map.")
        return result[::-1]
