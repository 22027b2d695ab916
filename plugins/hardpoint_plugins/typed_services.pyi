# Generated from the Python declarations by `python dev.py generate`. Do not edit.
# fmt: off
# ruff: noqa: E501, I001
# A service extends its provider's class, so that it passes for one, but takes its arguments by position only.
# mypy: disable-error-code="override"
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NotRequired, Protocol, TypeAlias, TypedDict, overload

from hardpoint import Handle
from hardpoint_plugins.commander.plugin import Commander
from hardpoint_plugins.dcs.records import Airfield
from hardpoint_plugins.dcs.records import Mgrs
from hardpoint_plugins.dcs.records import Stand
from hardpoint_plugins.dcs.records import UnitType
from hardpoint_plugins.dcs.service import Dcs
from hardpoint_plugins.designations.records import Designation
from hardpoint_plugins.designations.service import Designations
from hardpoint_plugins.http.records import HttpOptions
from hardpoint_plugins.http.records import HttpResponse
from hardpoint_plugins.http.service import Http
from hardpoint_plugins.milestones.records import Actions
from hardpoint_plugins.milestones.records import Condition
from hardpoint_plugins.milestones.records import Correction
from hardpoint_plugins.milestones.records import Entry
from hardpoint_plugins.milestones.records import MessageAction
from hardpoint_plugins.milestones.records import Milestone
from hardpoint_plugins.milestones.records import MissionEnded
from hardpoint_plugins.milestones.records import PanelAction
from hardpoint_plugins.milestones.records import Pose
from hardpoint_plugins.milestones.records import SmokeAction
from hardpoint_plugins.milestones.records import SoundAction
from hardpoint_plugins.milestones.records import WhyPart
from hardpoint_plugins.milestones.service import Milestones
from hardpoint_plugins.net.records import NetStats
from hardpoint_plugins.net.service import Net
from hardpoint_plugins.picture.records import Contact
from hardpoint_plugins.picture.records import SymbolChanged
from hardpoint_plugins.picture.records import SymbolRequest
from hardpoint_plugins.picture.service import Picture
from hardpoint_plugins.recon.records import LayerOptions
from hardpoint_plugins.recon.records import LayerState
from hardpoint_plugins.recon.records import ScanState
from hardpoint_plugins.recon.service import Recon
from hardpoint_plugins.tacview.notes import ImportNoted
from hardpoint_plugins.ui.records import Audience
from hardpoint_plugins.ui.records import CommandOptions
from hardpoint_plugins.ui.records import Effect
from hardpoint_plugins.ui.records import Mark
from hardpoint_plugins.ui.records import MarkOptions
from hardpoint_plugins.ui.records import MenuItem
from hardpoint_plugins.ui.records import MenuOptions
from hardpoint_plugins.ui.records import MessageOptions
from hardpoint_plugins.ui.records import Offset
from hardpoint_plugins.ui.records import Shape
from hardpoint_plugins.ui.service import Ui
from hardpoint_plugins.weapons.service import FireOptions
from hardpoint_plugins.weapons.service import Weapons
from hardpoint_plugins.weapons.shown import ShowOptions
from hardpoint_plugins.world.records import Blame
from hardpoint_plugins.world.records import Group
from hardpoint_plugins.world.records import Point
from hardpoint_plugins.world.records import Position
from hardpoint_plugins.world.records import Unit
from hardpoint_plugins.world.records import UnitFilter
from hardpoint_plugins.world.records import UnitSpec
from hardpoint_plugins.world.records import Waypoint
from hardpoint_plugins.world.records import Weapon
from hardpoint_plugins.world.records import Zone
from hardpoint_plugins.world.records import ZoneSpec
from hardpoint_plugins.world.rules import Exemption
from hardpoint_plugins.world.rules import RuleOptions
from hardpoint_plugins.world.service import RouteOptions
from hardpoint_plugins.world.service import World

class DeclaredKeysAndTypes:
    """Nothing is one of these, so a dict of them admits `dict[str, Any]` but no literal with a mistake."""

class ActionsDict(TypedDict):
    """What happens at a milestone."""
    message: NotRequired[str | MessageActionLike | None]
    smoke: NotRequired[Sequence[SmokeActionLike] | SmokeActionLike]
    sound: NotRequired[str | SoundActionLike | None]
    activate: NotRequired[str | Sequence[str]]
    """Late groups to bring in."""
    spawn: NotRequired[Sequence[UnitSpecLike] | UnitSpecLike]
    route: NotRequired[Mapping[str, Sequence[WaypointLike]]]
    """New waypoints for each unit, by name."""
    remove: NotRequired[str | Sequence[str]]
    """Units to take away."""
    set_flag: NotRequired[str | int | Sequence[str | int] | Mapping[str | int, float | bool]]
    """Flags to set to 1, or each flag's value."""
    add_flag: NotRequired[str | int | Sequence[str | int] | Mapping[str | int, float]]
    """Flags to add 1 to, or what to add to each."""
    panel: NotRequired[str | Sequence[PanelActionLike] | PanelActionLike]
    """Text that stays on screen."""
    call: NotRequired[Sequence[Mapping[str, Sequence[Any] | Mapping[str, Sequence[Any]]]] | Mapping[str, Sequence[Any] | Mapping[str, Sequence[Any]]]]
    """The arguments of each declared call, by its name."""
    run: NotRequired[Callable[[Any], object] | None]
    """Called with the `milestone_reached` event, once on each peer, after the other actions."""
    outcome: NotRequired[str | None]
    """Ends the story with this word, such as "won"."""

ActionsLike: TypeAlias = Actions | ActionsDict | dict[str, DeclaredKeysAndTypes]

class AudienceDict(TypedDict):
    """One player, one side or, with neither, everyone."""
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    player: NotRequired[str | None]

AudienceLike: TypeAlias = Audience | AudienceDict | dict[str, DeclaredKeysAndTypes]

class BlameDict(TypedDict):
    by: NotRequired[str | None]
    """The unit that did it."""
    weapon: NotRequired[str | None]
    by_player: NotRequired[str | None]
    """By default, whoever is in that unit."""
    by_side: NotRequired[Literal["red", "blue", "neutral"] | None]
    """By default, that unit's side, or else that player's."""

BlameLike: TypeAlias = Blame | BlameDict | dict[str, DeclaredKeysAndTypes]

class CommandOptionsDict(TypedDict):
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    player: NotRequired[str | None]
    help: NotRequired[str]
    """What `-help` says of it. Without this, it is not listed."""
    role: NotRequired[str | None]
    """Others do not see it, and cannot use it."""

CommandOptionsLike: TypeAlias = CommandOptions | CommandOptionsDict | dict[str, DeclaredKeysAndTypes]

class ConditionDict(TypedDict):
    """What a milestone waits for. Give one kind; join several with `all`, `any`, `none` or `of`."""
    unit: NotRequired[str | None]
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    in_zone: NotRequired[str | None]
    """With `unit` or `side`: that unit, or any of that side, is in this zone."""
    unit_dead: NotRequired[str | None]
    group_dead: NotRequired[str | None]
    flag: NotRequired[str | int | None]
    """This flag is not 0; or it is `at_least`, `below` or `equals` a number."""
    event: NotRequired[str | None]
    """This event has happened."""
    after: NotRequired[str | None]
    """This milestone has been reached, `seconds` ago or more."""
    seconds: NotRequired[float | str | None]
    all: NotRequired[Sequence[ConditionLike | Callable[[], object]] | None]
    any: NotRequired[Sequence[ConditionLike | Callable[[], object]] | None]
    none: NotRequired[Sequence[ConditionLike | Callable[[], object]] | None]
    at_least: NotRequired[float | None]
    below: NotRequired[float | None]
    equals: NotRequired[float | None]
    of: NotRequired[Sequence[ConditionLike | Callable[[], object]] | None]
    """With `at_least`: so many of these hold."""
    where: NotRequired[Mapping[str, str | float | bool] | None]
    """With `event`: the values that its fields must have."""
    for_seconds: NotRequired[float | str | None]
    """With any kind: it has held for this long, with no break."""

ConditionLike: TypeAlias = Condition | ConditionDict | dict[str, DeclaredKeysAndTypes]

class EntryDict(TypedDict):
    """One line of a milestone table. It needs `at`, `when` or `every`."""
    name: str
    at: NotRequired[float | str | None]
    """Mission time, in seconds. With `when`, it means "not before"."""
    units: NotRequired[Mapping[str, PoseLike]]
    """Where each unit is at that time, by name."""
    when: NotRequired[ConditionLike | Callable[[], object] | None]
    again: NotRequired[bool]
    """It happens again each time that its event comes, or its condition turns true."""
    every: NotRequired[float | str | None]
    """It happens every so many seconds, while its condition holds."""
    times: NotRequired[int | None]
    """With `again` or `every`: it happens at most this often."""
    chance: NotRequired[float]
    """The share of the times that its actions happen, such as 0.25."""
    one_of: NotRequired[Sequence[ActionsLike]]
    """One of these is drawn each time, and done after the entry's own actions."""
    message: NotRequired[str | MessageActionLike | None]
    smoke: NotRequired[Sequence[SmokeActionLike] | SmokeActionLike]
    sound: NotRequired[str | SoundActionLike | None]
    activate: NotRequired[str | Sequence[str]]
    """Late groups to bring in."""
    spawn: NotRequired[Sequence[UnitSpecLike] | UnitSpecLike]
    route: NotRequired[Mapping[str, Sequence[WaypointLike]]]
    """New waypoints for each unit, by name."""
    remove: NotRequired[str | Sequence[str]]
    """Units to take away."""
    set_flag: NotRequired[str | int | Sequence[str | int] | Mapping[str | int, float | bool]]
    """Flags to set to 1, or each flag's value."""
    add_flag: NotRequired[str | int | Sequence[str | int] | Mapping[str | int, float]]
    """Flags to add 1 to, or what to add to each."""
    panel: NotRequired[str | Sequence[PanelActionLike] | PanelActionLike]
    """Text that stays on screen."""
    call: NotRequired[Sequence[Mapping[str, Sequence[Any] | Mapping[str, Sequence[Any]]]] | Mapping[str, Sequence[Any] | Mapping[str, Sequence[Any]]]]
    """The arguments of each declared call, by its name."""
    run: NotRequired[Callable[[Any], object] | None]
    """Called with the `milestone_reached` event, once on each peer, after the other actions."""
    outcome: NotRequired[str | None]
    """Ends the story with this word, such as "won"."""

EntryLike: TypeAlias = Entry | EntryDict | dict[str, DeclaredKeysAndTypes]

class ExemptionDict(TypedDict):
    """A rule spares a player who matches any of these."""
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    role: NotRequired[str | None]
    players: NotRequired[Sequence[str]]
    """By name or by lasting id."""

ExemptionLike: TypeAlias = Exemption | ExemptionDict | dict[str, DeclaredKeysAndTypes]

class FireOptionsDict(TypedDict):
    """Give one of `target`, `position` and `code`."""
    target: NotRequired[str | None]
    """A unit to follow."""
    position: NotRequired[PointLike | None]
    code: NotRequired[int | str | None]
    """Follow the nearest laser spot on this code."""
    weapon: NotRequired[str]
    """What events call it."""
    speed: NotRequired[float]
    power: NotRequired[float]
    """In kg of TNT, as for `world.explode`."""

FireOptionsLike: TypeAlias = FireOptions | FireOptionsDict | dict[str, DeclaredKeysAndTypes]

class HttpOptionsDict(TypedDict):
    url: str
    method: NotRequired[Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"] | None]
    """POST if there is a `json` or a `body`, and otherwise GET."""
    json: NotRequired[Any]
    """Plain data, to send as JSON."""
    body: NotRequired[str | None]
    """Text to send, in place of `json`."""
    headers: NotRequired[Mapping[str, str] | None]
    timeout: NotRequired[float]
    """Seconds for each try."""
    retries: NotRequired[int | None]
    """Further tries after a failure that may pass. By default 2; for POST and PATCH, only if it was not carried out."""

HttpOptionsLike: TypeAlias = HttpOptions | HttpOptionsDict | dict[str, DeclaredKeysAndTypes]

class LayerOptionsDict(TypedDict):
    attribute: str
    """The layer shows the units that have it."""
    label: NotRequired[str | None]
    icon: NotRequired[Sequence[ShapeLike]]
    """In metres, at an `icon_scale` of 1. Without one, a circle."""
    before: NotRequired[str | None]
    """The layer that it comes before; without one, it comes last."""

LayerOptionsLike: TypeAlias = LayerOptions | LayerOptionsDict | dict[str, DeclaredKeysAndTypes]

class MarkOptionsDict(TypedDict):
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    player: NotRequired[str | None]
    position: PointLike
    text: NotRequired[str]
    color: NotRequired[Literal["red", "blue", "grey", "green", "yellow", "orange", "white", "black"]]
    shapes: NotRequired[Sequence[ShapeLike]]
    author: NotRequired[str | None]
    """The player who placed it. On a live game it needs the permission `place_mark`; without, the id is 0."""
    unit: NotRequired[str | None]
    """The unit that it marks. A live game is not shown the mark of a unit that it does not have."""

MarkOptionsLike: TypeAlias = MarkOptions | MarkOptionsDict | dict[str, DeclaredKeysAndTypes]

class MenuOptionsDict(TypedDict):
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    player: NotRequired[str | None]
    order: NotRequired[float]
    """Lower comes first. A section takes the lowest order of the entries in it."""
    role: NotRequired[str | None]
    """Others do not see it, and cannot use it."""

MenuOptionsLike: TypeAlias = MenuOptions | MenuOptionsDict | dict[str, DeclaredKeysAndTypes]

class MessageActionDict(TypedDict):
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    player: NotRequired[str | None]
    duration: NotRequired[float]
    """In seconds."""
    text: str

MessageActionLike: TypeAlias = MessageAction | ImportNoted | MessageActionDict | dict[str, DeclaredKeysAndTypes]

class MessageOptionsDict(TypedDict):
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    player: NotRequired[str | None]
    duration: NotRequired[float]
    """In seconds."""

MessageOptionsLike: TypeAlias = MessageOptions | MessageOptionsDict | dict[str, DeclaredKeysAndTypes]

class MgrsDict(TypedDict):
    zone: str
    square: str
    easting: float
    northing: float

MgrsLike: TypeAlias = Mgrs | MgrsDict | dict[str, DeclaredKeysAndTypes]

class OffsetDict(TypedDict):
    """Metres north and east of a mark's position."""
    x: float
    z: float

OffsetLike: TypeAlias = Offset | OffsetDict | dict[str, DeclaredKeysAndTypes]

class PanelActionDict(TypedDict):
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    player: NotRequired[str | None]
    text: str
    """With no text, the panel goes."""
    key: NotRequired[str]
    """It takes the place of the table's panel with this key."""

PanelActionLike: TypeAlias = PanelAction | ImportNoted | PanelActionDict | dict[str, DeclaredKeysAndTypes]

class PointDict(TypedDict):
    """A position as mods give it. Without `y` it is on the ground."""
    x: float
    y: NotRequired[float | None]
    z: float

PointLike: TypeAlias = Point | Offset | Position | PointDict | dict[str, DeclaredKeysAndTypes]

class PoseDict(TypedDict):
    """Where a unit is at a milestone."""
    x: float
    y: NotRequired[float | None]
    z: float
    heading: NotRequired[float | None]

PoseLike: TypeAlias = Pose | Offset | Point | Position | PoseDict | dict[str, DeclaredKeysAndTypes]

class PositionDict(TypedDict):
    """A place, or a velocity."""
    x: float
    y: float
    z: float

PositionLike: TypeAlias = Position | PositionDict | dict[str, DeclaredKeysAndTypes]

class RouteOptionsDict(TypedDict):
    loop: NotRequired[bool]
    """Go round the route again and again."""

RouteOptionsLike: TypeAlias = RouteOptions | RouteOptionsDict | dict[str, DeclaredKeysAndTypes]

class RuleOptionsDict(TypedDict):
    """A rule refuses when all that are given match."""
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    """Of the player who acts. For `seat`, the side that they would be on."""
    players: NotRequired[Sequence[str] | None]
    """Who acts, by name or by lasting id."""
    zone: NotRequired[str | None]
    """Where the node, the speaker, the seat or the harmed unit is."""
    units: NotRequired[Sequence[str] | None]
    """The seat, or the one harmed."""
    groups: NotRequired[Sequence[str] | None]
    """Likewise."""
    friendly: NotRequired[bool | None]
    """Whether the one harmed is on the player's own side."""
    unless: NotRequired[ExemptionLike]
    message: NotRequired[str | None]
    """What the player is told."""

RuleOptionsLike: TypeAlias = RuleOptions | RuleOptionsDict | dict[str, DeclaredKeysAndTypes]

class ShapeDict(TypedDict):
    """A circle has a `radius` about its one point, or about the mark. A line or a polygon joins its points."""
    shape: Literal["circle", "line", "polygon"]
    points: NotRequired[Sequence[OffsetLike]]
    radius: NotRequired[float]

ShapeLike: TypeAlias = Shape | ShapeDict | dict[str, DeclaredKeysAndTypes]

class ShowOptionsDict(TypedDict):
    position: PositionLike
    velocity: PositionLike
    weapon: NotRequired[str]
    """What events and maps call it. Only the first report's counts, as with `by` and `target`."""
    by: NotRequired[str | None]
    """The unit that fired it, whose side then sees it."""
    target: NotRequired[str | None]
    """The unit that it flies at. Give it, or the weapon's path may lead its side to one that is undetected."""

ShowOptionsLike: TypeAlias = ShowOptions | ShowOptionsDict | dict[str, DeclaredKeysAndTypes]

class SmokeActionDict(TypedDict):
    position: PointLike
    color: NotRequired[Literal["green", "red", "white", "orange", "blue"]]
    seconds: NotRequired[float]

SmokeActionLike: TypeAlias = SmokeAction | SmokeActionDict | dict[str, DeclaredKeysAndTypes]

class SoundActionDict(TypedDict):
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    player: NotRequired[str | None]
    file: str

SoundActionLike: TypeAlias = SoundAction | SoundActionDict | dict[str, DeclaredKeysAndTypes]

class SymbolRequestDict(TypedDict):
    """A change to a contact's symbol or label."""
    side: Literal["red", "blue", "neutral"]
    unit: str
    symbol: NotRequired[Literal["unknown", "friend", "neutral", "suspect", "hostile"] | None]
    label: NotRequired[str | None]
    radar: NotRequired[str | None]
    """Whose view it is, in `mono_radar` mode."""
    by: NotRequired[str]

SymbolRequestLike: TypeAlias = SymbolRequest | SymbolChanged | SymbolRequestDict | dict[str, DeclaredKeysAndTypes]

class UnitFilterDict(TypedDict):
    """A unit must match every key that is given."""
    side: NotRequired[Literal["red", "blue", "neutral"] | None]
    kind: NotRequired[Literal["plane", "helicopter", "vehicle", "ship", "static"] | None]
    type: NotRequired[str | None]
    attribute: NotRequired[str | None]
    group: NotRequired[str | None]
    near: NotRequired[PointLike | None]
    radius: NotRequired[float | None]
    """With `near`: only units within this many metres, in 3D, nearest first."""
    zone: NotRequired[str | None]

UnitFilterLike: TypeAlias = UnitFilter | UnitFilterDict | dict[str, DeclaredKeysAndTypes]

class UnitSpecDict(TypedDict):
    """A unit as `[[world.units]]` and `world.spawn` describe it."""
    name: str
    side: Literal["red", "blue", "neutral"]
    kind: Literal["plane", "helicopter", "vehicle", "ship", "static"]
    position: PointLike
    type: NotRequired[str | None]
    """By default, the kind."""
    attributes: NotRequired[Sequence[str]]
    """The kind's own (`Planes`, `Helicopters`, `Vehicles` or `Ships`) is added, unless these include `Infantry`."""
    player: NotRequired[str | None]
    route: NotRequired[Sequence[WaypointLike]]
    loop: NotRequired[bool]
    """Go round the route again and again."""
    heading: NotRequired[float]
    above_ground: NotRequired[bool]
    """`position.y` is counted from the ground."""
    group: NotRequired[str | None]
    """By default, the unit's name."""
    seat: NotRequired[bool]
    """It exists only while a player is in it."""
    late: NotRequired[bool]
    """It exists only once its group is activated."""
    start_time: NotRequired[float]
    """It exists only from this many seconds on."""
    detection_range: NotRequired[float]
    """Of its radar, if it has one. Radars decide what the `picture` service shows."""
    follows: NotRequired[str | None]
    """A unit that carries it, such as a ship, until it is moved or given a route."""
    offset: NotRequired[PointLike]
    """Its place on that unit: `x` ahead, `y` up and `z` to the right."""
    virtual: NotRequired[bool]
    """It exists in the host alone, where a live game's players do not see it. It needs no permission."""

UnitSpecLike: TypeAlias = UnitSpec | UnitSpecDict | dict[str, DeclaredKeysAndTypes]

class WaypointDict(TypedDict):
    """Without `y`, a flying aircraft keeps its altitude. Without `speed`, the last one given holds."""
    x: float
    y: NotRequired[float | None]
    z: float
    speed: NotRequired[float | None]
    above_ground: NotRequired[bool]

WaypointLike: TypeAlias = Waypoint | Offset | Point | Position | WaypointDict | dict[str, DeclaredKeysAndTypes]

class ZoneSpecDict(TypedDict):
    """A zone as `[[world.zones]]` and `world.add_zone` describe it."""
    name: str
    x: NotRequired[float | None]
    """Its centre. A polygon, or a zone that follows a unit, needs none."""
    z: NotRequired[float | None]
    radius: NotRequired[float]
    corners: NotRequired[Sequence[PointLike]]
    follows: NotRequired[str | None]
    """A unit that it is centred on, and turns with. `corners` then lie as they would with that unit heading north."""
    offset: NotRequired[PointLike]
    """From that unit to its centre: `x` ahead and `z` to the right."""

ZoneSpecLike: TypeAlias = ZoneSpec | Zone | ZoneSpecDict | dict[str, DeclaredKeysAndTypes]

class CommanderService(Commander):
    """Which peer decides for all."""
    def current(self, /) -> int | None:
        """Nothing while this host is new and still listening."""
    def me(self, /) -> int:
        """This host's peer id."""
    def is_me(self, /) -> bool:
        """Whether this host commands."""
    def every(self, seconds: float, f: Callable[[], object], /) -> Handle:
        """Like `hp.every`, but `f` runs only while this host commands."""
    def set(self, key: str, value: Any = ..., /) -> bool:
        """Share plain data with every peer; nothing deletes it. False unless this host commands and has caught up."""
    def get(self, key: str, /) -> Any:
        """A copy of what this mod last `set` under that key, on whichever peer; or nothing."""

class DcsService(Dcs):
    """The mission's flags, what DCS knows of its maps and unit types, and a live server's own calls."""
    def flag(self, name: str, /) -> float:
        """A user flag's value; 0 if it was never set."""
    def set_flag(self, name: str, value: float, /) -> None:
        """Set a user flag, for triggers and every DCS mod."""
    def flag_age(self, name: str, /) -> float:
        """Seconds since the flag became true."""
    def theatre(self, /) -> str:
        """The map's name. A recording's is known by its projection, and is empty if that is no map's."""
    def unit_type(self, name: str, kind: Literal["plane", "helicopter", "vehicle", "ship", "static"], category: str = ..., /) -> UnitType:
        """The facts of a type. An unknown one has its kind's."""
    def kind_of_type(self, name: str, /) -> Literal["plane", "helicopter", "vehicle", "ship", "static"] | None:
        """Nothing for an unknown type."""
    def airfields(self, /) -> tuple[Airfield, ...]:
        """The map's."""
    def parking(self, airfield: int, /) -> tuple[Stand, ...]:
        """An airfield's stands."""
    def to_degrees(self, x: float, z: float, /) -> tuple[float, ...]:
        """Latitude and longitude."""
    def from_degrees(self, latitude: float, longitude: float, /) -> tuple[float, ...]:
        """x and z."""
    def to_mgrs(self, latitude: float, longitude: float, /) -> Mgrs:
        """The grid reference, to the metre."""
    def from_mgrs(self, grid: MgrsLike, /) -> tuple[float, ...]:
        """Latitude and longitude."""
    def missions(self, f: Callable[[tuple[str, ...] | None, str | None], object] | None = ..., /) -> None:
        """`f` gets the names in a live server's list of missions, without `.miz`."""
    def mission(self, f: Callable[[str | None, str | None], object] | None = ..., /) -> None:
        """`f` gets the name of the mission that a live server is running, without `.miz`."""
    def load_mission(self, name: str, f: Callable[[None, str | None], object] | None = ..., /) -> None:
        """Have the server load a mission from its list, a second later. That is a new round."""
    def restart_mission(self, f: Callable[[None, str | None], object] | None = ..., /) -> None:
        """Have the server start its mission again, a second later."""
    def set_paused(self, paused: bool, f: Callable[[None, str | None], object] | None = ..., /) -> None:
        """Pause the server, or let it run."""

class DesignationsService(Designations):
    """The contract between everything that marks and everything that seeks."""
    def publish(self, designator: str, code: int | str, position: PointLike | None = ..., /) -> Designation:
        """Create or replace a designator's entry. Publish again within the timeout to keep it."""
    def remove(self, designator: str, /) -> bool:
        """Remove an entry of yours, or end its lase. False if there is none."""
    def get(self, designator: str, /) -> Designation | None:
        """A designator's live entry, or nothing."""
    def all(self, code: int | str | None = ..., /) -> tuple[Designation, ...]:
        """Every live entry, or those on one code, by designator."""
    def nearest(self, code: int | str, position: PointLike, max_range: float | None = ..., /) -> Designation | None:
        """The nearest spot on a code, in 3D. Ties go to the designator whose name sorts first."""
    def lase(self, designator: str, code: int | str, target: str | PointLike, /) -> bool:
        """Keep a spot on a unit or a point until something ends it. False if it cannot begin; `designation_removed` then gives the reason."""
    def can_lase(self, designator: str, target: str | PointLike, /) -> bool:
        """Whether `lase` would begin."""
    def next_code(self, /) -> int:
        """An unused code that aircraft can dial. It is yours until your mod stops or reloads."""
    def release_code(self, code: int | str, /) -> bool:
        """Hand back a code from `next_code`. False if it is not yours."""

class HttpService(Http):
    """Requests to the hosts that the admin lists in `[http.allow]`."""
    def request(self, options: HttpOptionsLike, f: Callable[[HttpResponse], object] | None = ..., /) -> None:
        """Send a request, off the frame. Later, in a frame, call `f(response)`. With no `f`, a failure is logged."""

class LuantiService:
    """A live Luanti server's items, nodes and players."""
    @overload
    def give(self, player: str, item: str, f: Callable[[int | None, str | None], object], /) -> None:
        """Put items, by default one, in a player's inventory. `f` gets how many there was room for."""
    @overload
    def give(self, player: str, item: str, count: int | None = ..., f: Callable[[int | None, str | None], object] | None = ..., /) -> None:
        """Put items, by default one, in a player's inventory. `f` gets how many there was room for."""
    @overload
    def take(self, player: str, item: str, f: Callable[[int | None, str | None], object], /) -> None:
        """Take items, by default one, from a player's inventory. `f` gets how many were taken."""
    @overload
    def take(self, player: str, item: str, count: int | None = ..., f: Callable[[int | None, str | None], object] | None = ..., /) -> None:
        """Take items, by default one, from a player's inventory. `f` gets how many were taken."""
    def items(self, player: str, f: Callable[[Any, str | None], object] | None = ..., /) -> None:
        """`f` gets how many of each item a player has, by the item's name."""
    def node(self, position: PointLike, f: Callable[[str | None, str | None], object] | None = ..., /) -> None:
        """`f` gets the name of the node at a place, or nothing where no map has been made."""
    def set_nodes(self, positions: Sequence[PointLike], node: str, f: Callable[[int | None, str | None], object] | None = ..., /) -> None:
        """Put one kind of node, such as `air`, at up to 4,096 places. `f` gets how many lay where a map has been made."""
    @overload
    def set_physics(self, player: str, f: Callable[[None, str | None], object], /) -> None:
        """Set how a player moves, until they leave. For each number, 1 is usual and nothing leaves it as it is."""
    @overload
    def set_physics(self, player: str, speed: float | None, f: Callable[[None, str | None], object], /) -> None:
        """Set how a player moves, until they leave. For each number, 1 is usual and nothing leaves it as it is."""
    @overload
    def set_physics(self, player: str, speed: float | None, jump: float | None, f: Callable[[None, str | None], object], /) -> None:
        """Set how a player moves, until they leave. For each number, 1 is usual and nothing leaves it as it is."""
    @overload
    def set_physics(self, player: str, speed: float | None = ..., jump: float | None = ..., gravity: float | None = ..., f: Callable[[None, str | None], object] | None = ..., /) -> None:
        """Set how a player moves, until they leave. For each number, 1 is usual and nothing leaves it as it is."""
    def set_time(self, hour: float, f: Callable[[None, str | None], object] | None = ..., /) -> None:
        """Set the time of day, from 0 to 24."""

class MilestonesService(Milestones):
    """One timeline for all peers, of times, conditions and what happens at each."""
    def define(self, entries: Sequence[EntryLike], /) -> Handle:
        """Set your mod's table, in place of any it had. A table with a fault is refused whole."""
    def reach(self, name: str, /) -> bool:
        """Make a milestone happen now. A timed one moves time to its `at`. False if it is over, or is not allowed."""
    def current(self, /) -> Milestone | None:
        """The latest milestone reached, or nothing."""
    def all(self, /) -> tuple[Milestone, ...]:
        """The whole timeline."""
    def why(self, name: str, /) -> tuple[WhyPart, ...]:
        """Each part of what a milestone waits for: whether it holds, and what it sees now."""
    def ending(self, /) -> MissionEnded | None:
        """How the story has ended, or nothing."""
    def time(self, /) -> float:
        """Mission time, which peers keep in step. It runs backwards only when a live game starts a new round."""
    def largest_correction(self, /) -> Correction:
        """The largest jumps in time and place that other peers have caused here."""

class NetService(Net):
    """Mods' own events between peers."""
    def broadcast(self, event: str, data: Any = ..., /) -> None:
        """Send a mod's own event to every peer, this one included. Delivery elsewhere is best-effort."""
    def peers(self, /) -> tuple[int, ...]:
        """Every live peer's id, this one's included, in rising order."""
    def stats(self, /) -> NetStats:
        """This host's traffic so far."""

class PictureService(Picture):
    """What each side's radars see, and the talk between its controllers and players."""
    def contacts(self, side: Literal["red", "blue", "neutral"], radar: str | None = ..., /) -> tuple[Contact, ...]:
        """A side's view as of the last whole cycle; with `radar`, the view from that one alone."""
    def updated_at(self, /) -> float:
        """When the last whole cycle ended. Positions in `contacts` change only when this does."""
    def mode(self, /) -> Literal["global", "mono_radar"]:
        """Whether there is one view for each side, or one for each radar."""
    def change_symbol(self, request: SymbolRequestLike, /) -> str | None:
        """Change a contact's symbol or label in one view. Gives nothing, or the reason that it was refused."""
    def veto(self, f: Callable[[SymbolRequest], Any], /) -> Handle:
        """`f(request)` is asked before each change. It refuses by returning false, or the reason as text."""
    def chat(self, side: Literal["red", "blue", "neutral"], sender: str, text: str, /) -> None:
        """Speak as a controller, to that side's players and controllers."""
    def say(self, player: str, text: str, side: Literal["red", "blue", "neutral"] | None = ..., /) -> None:
        """Speak as a player, to that side's controllers, or give a `-command`. One not connected needs a `side`."""

class ReconService(Recon):
    """Shows a player's side the enemies that the player's own aircraft can see. A scan belongs to its player. The name of any unit from a recording or a live game will do for a player's."""
    def start(self, player: str, /) -> bool:
        """Scan, in place of any earlier scan, and refresh from then on. False if it is refused."""
    def stop(self, player: str, /) -> bool:
        """Remove the player's marks, and keep their choice of layers. False if they have no scan."""
    def toggle_layer(self, player: str, layer: str, /) -> bool:
        """Switch a layer, and scan again at once if a scan is active. Gives whether it is now on."""
    def set_auto_refresh(self, player: str, on: bool, /) -> bool:
        """Off freezes the marks. False if the player has no scan."""
    def active_scan(self, player: str, /) -> ScanState | None:
        """The player's scan, or nothing."""
    def layers(self, player: str, /) -> tuple[LayerState, ...]:
        """Every layer in order, and whether the player has it on."""
    def add_layer(self, name: str, options: LayerOptionsLike, /) -> Handle:
        """Add a layer, which goes when your mod does."""

class UiService(Ui):
    """Messages, panels, map marks, menus, chat commands and effects. Each is owned by a mod."""
    def message(self, text: str, options: MessageOptionsLike | None = ..., /) -> None:
        """Show text to players."""
    def panel(self, key: str | int, text: str | None = ..., options: AudienceLike | None = ..., /) -> bool:
        """Keep text on screen, in place of yours with that key and audience. With no text it goes, if there is one."""
    def panels(self, player: str, /) -> tuple[str, ...]:
        """The text of each panel that a connected player sees, oldest first."""
    def mark(self, key: str | int, options: MarkOptionsLike, /) -> int:
        """Draw a mark, in place of any of yours with that key. Gives its id, which is never reused."""
    def unmark(self, key: str | int, /) -> bool:
        """Remove a mark of yours. False if there is none."""
    def place_mark(self, player: str, position: PointLike, text: str, /) -> int | None:
        """Draw a mark as that player would, so that it outlasts your mod. Gives its id, if it is allowed."""
    def remove_placed_mark(self, id: int, /) -> bool:
        """Remove a mark that `place_mark` drew, as its player would. False if there is none."""
    def marks(self, viewer: AudienceLike | None = ..., /) -> tuple[Mark, ...]:
        """Every mod's marks, oldest first; or only those that a side or a player can see."""
    def menu(self, path: str | Sequence[str], f: Callable[[str], object], options: MenuOptionsLike | None = ..., /) -> Handle:
        """Add a menu entry that calls `f(player)`. The path is a list of labels, or "Section/Entry"."""
    def menus(self, player: str, /) -> tuple[MenuItem, ...]:
        """The menu tree that a player sees."""
    def menu_changes(self, /) -> int:
        """A count that rises whenever any player's menu may have changed."""
    def click(self, player: str, path: str | Sequence[str], /) -> None:
        """Press an entry as that player would."""
    def command(self, name: str, f: Callable[[str, str], object], options: CommandOptionsLike | None = ..., /) -> Handle:
        """Call `f(player, rest)` when a player says `-name rest`, in any case, or in Luanti `/name rest`."""
    def smoke(self, position: PointLike, color: Literal["green", "red", "white", "orange", "blue"], /) -> Handle:
        """Light smoke. It lasts until it is cancelled, or your mod goes."""
    def smokes(self, /) -> tuple[Effect, ...]:
        """Every mod's smoke that is still burning, oldest first."""
    def flare(self, position: PointLike, color: Literal["green", "red", "white", "yellow"], /) -> None:
        """Send up a signal flare."""
    def sound(self, file: str, options: AudienceLike | None = ..., /) -> None:
        """Play a sound that the game has, such as a file in the `.miz`."""

class WeaponsService(Weapons):
    """Weapons in flight. Like units they have no owner, so one flies on through its mod's reload."""
    def fire(self, unit: str | PointLike, options: FireOptionsLike, /) -> int | None:
        """Launch a weapon from a unit or a point. Gives its id; nothing if a unit is dead, or it may not explode."""
    def show(self, key: str, options: ShowOptionsLike, /) -> None:
        """Report a weapon that your mod flies by itself, so that maps draw it. It goes 2 s after the last report."""
    def hide(self, key: str, /) -> None:
        """End a weapon that your mod has shown. It does not explode."""
    def in_flight(self, /) -> tuple[Weapon, ...]:
        """Every weapon in the air, whoever fired it, oldest first."""

class WorldService(World):
    """Units, players, zones and the ground. Units are named by their name, and have no owner. A change is refused if the mod is not allowed to make it, or the unit's source cannot, as a recording never can. A live game acts a few frames later: true means that the order was sent, and `order_failed` may still follow."""
    def player(self, player: str, /) -> Unit | None:
        """The unit that a player is in, or nothing."""
    def players(self, /) -> tuple[str, ...]:
        """The names of the players who are in a unit."""
    def connected(self, /) -> tuple[str, ...]:
        """The names of all players on the server, in a unit or not, in the order that they came."""
    def player_id(self, player: str, /) -> str:
        """The game's lasting id for a player, or else their name. Keep scores under this."""
    def player_side(self, player: str, /) -> Literal["red", "blue", "neutral"] | None:
        """A player's side, even while they are dead. Nothing if they are not connected."""
    def has_role(self, player: str, role: str, /) -> bool:
        """Whether `[world.roles]` lists a player's lasting id under that role, or Luanti gives them that privilege."""
    def seats(self, /) -> tuple[str, ...]:
        """The units that exist only once a player joins them, and are free."""
    def join(self, player: str, unit: str, /) -> Unit | None:
        """Put a player in a seat or a live unit, out of any other. Nothing if it is not allowed, or a rule refuses. This happens in the host alone: a live game is not told."""
    def leave(self, player: str, /) -> bool:
        """Move a player to the spectators. A seat goes with them. False if refused, or they are in no unit."""
    def kick(self, player: str, reason: str = ..., /) -> bool:
        """Disconnect a player, who sees the reason and may come back. False if refused, or they are absent."""
    def set_side(self, player: str, side: Literal["red", "blue", "neutral"], /) -> bool:
        """Put a player and their unit on a side, at once. False if refused, as where a seat decides it."""
    def forbid(self, action: Literal["connect", "seat", "chat", "harm", "dig", "place"], options: RuleOptionsLike | None = ..., /) -> Handle:
        """Make a rule, which the game applies by itself. It holds until it is cancelled, or your mod goes. If it is refused, you hear `order_failed`."""
    def projection(self, /) -> str | None:
        """The map's PROJ string, whose northing is x and easting is z; nothing if it lies nowhere on earth."""
    def is_water(self, x: float, z: float, /) -> bool:
        """Whether a place is sea or lake, by real coastlines. It needs a projection, and the `dcs` extra."""
    def grid(self, place: str | PointLike, /) -> str:
        """A unit's or a point's place, to read out: MGRS, or with no projection, metres as "120 north, 45 west"."""
    def bearing(self, a: str | PointLike, b: str | PointLike, /) -> float:
        """From `a` to `b`, in degrees clockwise from the map's north. Each is a unit's name or a point."""
    def distance(self, a: str | PointLike, b: str | PointLike, /) -> float:
        """In a straight line, in 3D. Each is a unit's name or a point; a dead unit is where it died."""
    def height(self, x: float, z: float, /) -> float:
        """The ground's height above sea level. A live game's is known only where it has been sampled."""
    def visible(self, a: PointLike, b: PointLike, /) -> bool:
        """Whether the straight line between two points clears the ground."""
    def heights(self, points: Sequence[PointLike], /) -> tuple[float, ...]:
        """`height` for many points at once."""
    def visible_from(self, a: PointLike, points: Sequence[PointLike], /) -> tuple[bool, ...]:
        """`visible` from one point to each of many."""
    def locate(self, point: PointLike, /) -> Position:
        """The point with its `y` filled in."""
    def unit(self, name: str, /) -> Unit | None:
        """A live unit, or nothing."""
    def units(self, filter: UnitFilterLike | None = ..., /) -> tuple[Unit, ...]:
        """The live units that match every key of the filter: oldest first, or with `near`, nearest first."""
    def names(self, /) -> tuple[str, ...]:
        """Of all live units, oldest first."""
    def read(self, names: Sequence[str], /) -> tuple[Unit, ...]:
        """Those of the named units that are live."""
    def spawn(self, unit: UnitSpecLike, /) -> Unit:
        """Add a unit, at once unless it is late or a free seat. If one of that name is live, this only returns it. A live game adds it later, with `unit_spawned`. There, even a refused call gives the unit as it was described."""
    def move(self, name: str, position: PointLike, heading: float | None = ..., /) -> bool:
        """Put a unit somewhere else; it goes on to its next waypoint. False if refused, or there is no such unit."""
    def route(self, name: str, waypoints: Sequence[WaypointLike], options: RouteOptionsLike | None = ..., /) -> bool:
        """Give a unit a new route; an empty one halts it. False if refused, or there is no such unit."""
    def steer(self, name: str, position: PointLike, velocity: PositionLike, heading: float, /) -> bool:
        """Drop a unit's route, and let it drift on from a position. False if refused, or there is no such unit."""
    def waypoints_reached(self, name: str, /) -> int | None:
        """How many of its present route's waypoints a simulated unit has reached. A game does not report this."""
    def destroy(self, name: str, blame: BlameLike | None = ..., /) -> bool:
        """Kill a unit. False if refused, if a rule protects it, or if there is no such unit."""
    def remove(self, name: str, /) -> bool:
        """Take a unit away without a death, even one that is yet to come. False if refused, or it has gone."""
    def damage(self, name: str, share: float, blame: BlameLike | None = ..., /) -> bool:
        """Take a share of full life, such as 0.25; with none left, it is destroyed. False if refused, if a rule protects it, or if it is not live."""
    def heal(self, name: str, share: float = ..., /) -> bool:
        """Give back a share of full life, by default all that is missing. False if refused, or it is not live."""
    def explode(self, position: PointLike, power: float, blame: BlameLike | None = ..., /) -> tuple[str, ...]:
        """Set off `power` kg of TNT. Gives the units in reach, nearest first. A live game judges the harm itself."""
    def set_emission(self, name: str, on: bool, /) -> bool:
        """Switch a unit's radar on or off. False if refused, or it is not live."""
    def flag(self, name: str | int, /) -> float:
        """One of the mission's flags; 0 if it was never set. A live game's comes a few frames after its first read."""
    def set_flag(self, name: str | int, value: float = ..., /) -> None:
        """Set a flag, for milestones, the mission's triggers and every mod. A live game gets it only if allowed."""
    def can(self, call: str, action: Literal["connect", "seat", "chat", "harm", "dig", "place"] | None = ..., /) -> bool:
        """Whether a call such as "spawn" or "luanti.give" takes effect here, for your mod. "forbid" takes an action."""
    def spawned_as(self, name: str, /) -> UnitSpec | None:
        """How a live unit was described when it appeared. It is no longer `late`, so `spawn` brings it back at once."""
    def is_dead(self, name: str, /) -> bool:
        """Whether a unit of this name was live, and is no longer."""
    def is_waiting(self, name: str, /) -> bool:
        """Whether a unit is yet to come: it is late, or its `start_time` is still ahead."""
    def is_mirrored(self, name: str, /) -> bool:
        """Whether a unit is a recording's or a live game's, and not the simulation's."""
    def group(self, name: str, /) -> Group | None:
        """A group, even one whose units are all dead; or nothing."""
    def groups(self, /) -> tuple[Group, ...]:
        """Every group that has a unit which is live or yet to come."""
    def activate(self, group: str, /) -> bool:
        """Bring in a late group. False if refused, or none of it was waiting."""
    def activate_due(self, time: float, /) -> bool:
        """Bring in the simulated units whose `start_time` has come by that mission time. False if there are none."""
    def zone(self, name: str, /) -> Zone | None:
        """A zone, where it is now; or nothing."""
    def zones(self, /) -> tuple[Zone, ...]:
        """Every zone."""
    def in_zone(self, name: str, zone: str, /) -> bool:
        """Whether a unit is live and in that zone, at any height."""
    def add_zone(self, zone: ZoneSpecLike, /) -> Handle:
        """Add a zone that is yours, in place of any of yours with that name. It goes when your mod does."""

class ModUse(Protocol):
    """A service, still usable after its provider reloads. An absent one is an error, or None with `optional`."""
    @overload
    def __call__(self, name: Literal["commander"], options: None = ...) -> CommanderService: ...
    @overload
    def __call__(self, name: Literal["commander"], options: Mapping[str, Any]) -> CommanderService | None: ...
    @overload
    def __call__(self, name: Literal["dcs"], options: None = ...) -> DcsService: ...
    @overload
    def __call__(self, name: Literal["dcs"], options: Mapping[str, Any]) -> DcsService | None: ...
    @overload
    def __call__(self, name: Literal["designations"], options: None = ...) -> DesignationsService: ...
    @overload
    def __call__(self, name: Literal["designations"], options: Mapping[str, Any]) -> DesignationsService | None: ...
    @overload
    def __call__(self, name: Literal["http"], options: None = ...) -> HttpService: ...
    @overload
    def __call__(self, name: Literal["http"], options: Mapping[str, Any]) -> HttpService | None: ...
    @overload
    def __call__(self, name: Literal["luanti"], options: None = ...) -> LuantiService: ...
    @overload
    def __call__(self, name: Literal["luanti"], options: Mapping[str, Any]) -> LuantiService | None: ...
    @overload
    def __call__(self, name: Literal["milestones"], options: None = ...) -> MilestonesService: ...
    @overload
    def __call__(self, name: Literal["milestones"], options: Mapping[str, Any]) -> MilestonesService | None: ...
    @overload
    def __call__(self, name: Literal["net"], options: None = ...) -> NetService: ...
    @overload
    def __call__(self, name: Literal["net"], options: Mapping[str, Any]) -> NetService | None: ...
    @overload
    def __call__(self, name: Literal["picture"], options: None = ...) -> PictureService: ...
    @overload
    def __call__(self, name: Literal["picture"], options: Mapping[str, Any]) -> PictureService | None: ...
    @overload
    def __call__(self, name: Literal["recon"], options: None = ...) -> ReconService: ...
    @overload
    def __call__(self, name: Literal["recon"], options: Mapping[str, Any]) -> ReconService | None: ...
    @overload
    def __call__(self, name: Literal["ui"], options: None = ...) -> UiService: ...
    @overload
    def __call__(self, name: Literal["ui"], options: Mapping[str, Any]) -> UiService | None: ...
    @overload
    def __call__(self, name: Literal["weapons"], options: None = ...) -> WeaponsService: ...
    @overload
    def __call__(self, name: Literal["weapons"], options: Mapping[str, Any]) -> WeaponsService | None: ...
    @overload
    def __call__(self, name: Literal["world"], options: None = ...) -> WorldService: ...
    @overload
    def __call__(self, name: Literal["world"], options: Mapping[str, Any]) -> WorldService | None: ...
    @overload
    def __call__(self, name: str, options: Mapping[str, Any] | None = ...) -> Any: ...

def mod_use(method: object) -> ModUse: ...

class HostUse(Protocol):
    """A service."""
    @overload
    def __call__(self, name: Literal["commander"]) -> CommanderService: ...
    @overload
    def __call__(self, name: Literal["dcs"]) -> DcsService: ...
    @overload
    def __call__(self, name: Literal["designations"]) -> DesignationsService: ...
    @overload
    def __call__(self, name: Literal["http"]) -> HttpService: ...
    @overload
    def __call__(self, name: Literal["luanti"]) -> LuantiService: ...
    @overload
    def __call__(self, name: Literal["milestones"]) -> MilestonesService: ...
    @overload
    def __call__(self, name: Literal["net"]) -> NetService: ...
    @overload
    def __call__(self, name: Literal["picture"]) -> PictureService: ...
    @overload
    def __call__(self, name: Literal["recon"]) -> ReconService: ...
    @overload
    def __call__(self, name: Literal["ui"]) -> UiService: ...
    @overload
    def __call__(self, name: Literal["weapons"]) -> WeaponsService: ...
    @overload
    def __call__(self, name: Literal["world"]) -> WorldService: ...
    @overload
    def __call__(self, name: str) -> Any: ...

def host_use(method: object) -> HostUse: ...
