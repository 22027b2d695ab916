"""The `dcs` plugin's settings and data."""

from typing import Annotated, Literal

from msgspec import Meta

from hardpoint import Event, Record
from hardpoint_plugins.world import Kind

LinkState = Literal["running", "paused", "loading", "down"]
Sensor = Literal["optic", "irst", "rwr", "surface_radar"]
_Amount = Annotated[float, Meta(ge=0, le=1e7)]


class DcsMap(Record, frozen=True):
    """A map's transverse Mercator projection."""

    central_meridian: Annotated[float, Meta(ge=-180, le=180)]
    false_easting: Annotated[float, Meta(ge=-5e6, le=5e6)]
    false_northing: Annotated[float, Meta(ge=-1e7, le=1e7)]


class DcsSettings(Record, frozen=True):
    scripts: bool = True
    """Run a `.miz`'s own triggers and scripts, as the mod `dcs_mission`."""
    replace: dict[str, str] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """For an embedded script's name, the working copy to run in its place."""
    paths: dict[str, str] = {}  # noqa: RUF012
    """For a folder that scripts name in `dofile` or `loadfile`, the folder here."""
    folder: str | None = None
    """The one folder that `io`, `lfs`, `os` and `require` may use. Without it, they are nil."""
    types: str | None = None
    """A TOML file that adds or corrects unit types."""
    theatre: str | None = None
    """The map, for a world that has no `.miz` or live game. Scripts take it to be Caucasus by default."""
    secret: str | None = None
    """Of the game's hook, as `hardpoint dcs install` prints it."""
    terrain_radius: Annotated[float, Meta(ge=0, le=100_000)] = 10_000
    """How far around each unit a live game's ground is sampled; 0 samples none."""
    ejections: Annotated[float, Meta(ge=0, le=1)] = 0
    """The share of simulated planes lost in the air whose pilot ejects."""
    engage: bool = True
    """Simulated groups fire at what they detect, if a task or a script has let them."""
    strict: bool = True
    """A Lua error that a script catches and logs, as MOOSE's scheduler does, fails the run."""
    maps: dict[str, DcsMap] = {}  # noqa: RUF012
    """For a theatre's name, where it lies on earth. It adds a map or corrects one, at the next start."""


class DcsLinkChanged(Event, frozen=True):
    """The link to a live game came up or went down, or the game paused, resumed or began to load."""

    state: LinkState
    problem: str
    """Why it is down."""

    def describe(self) -> str | None:
        return None if self.problem else f"the game is {self.state}"


class UnitType(Record, frozen=True):
    kind: Kind
    display_name: str = ""
    attributes: tuple[str, ...] = ()
    radar_range: _Amount = 0
    weapon_range: _Amount = 0
    ceiling: _Amount = 0
    missiles: int = 0
    shells: int = 0
    deck: bool = False
    length: _Amount = 6
    width: _Amount = 3
    height: _Amount = 3
    max_speed: _Amount = 20
    max_fuel: _Amount = 0
    flight_range: Annotated[float, Meta(ge=0, le=1e8)] = 0
    """In metres. For this and the next three, 0 leaves the figure to a rule."""
    max_altitude: _Amount = 0
    """How high it flies; `ceiling` is how high it shoots."""
    empty_mass: Annotated[float, Meta(ge=0, le=1e9)] = 0
    """In kilograms."""
    max_mass: _Amount = 0
    hides_radar_range: bool = False
    """Its radar works, but `getSensors` gives its range as 0, as with the game's S-300."""
    sensors: tuple[Sensor, ...] = ()
    """Those that it has besides the radar of `radar_range`."""


class Stand(Record, frozen=True):
    id: int
    kind: int
    x: float
    z: float


class Airfield(Record, frozen=True):
    id: int
    name: str
    x: float
    z: float
    runways: tuple[float, ...]


class Mgrs(Record, frozen=True):
    zone: str
    square: str
    easting: float
    northing: float


class FileAttributes(Record, frozen=True):
    mode: str
    size: int
    modification: int
