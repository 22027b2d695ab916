"""Orders: what a mod wants of a source. Each is made by the `world` call that it names."""

from typing import ClassVar

from hardpoint import Record
from hardpoint_plugins.world.records import Blame, Point, Position, UnitSpec, Waypoint


class Order(Record, frozen=True, tag=True):
    call: ClassVar[str]


class UnitOrder(Order, frozen=True):
    unit: str


class Spawn(Order, frozen=True):
    call = "spawn"
    unit: UnitSpec


class Activate(Order, frozen=True):
    call = "activate"
    group: str


class Move(UnitOrder, frozen=True):
    call = "move"
    position: Point
    heading: float | None


class Route(UnitOrder, frozen=True):
    call = "route"
    waypoints: tuple[Waypoint, ...]
    loop: bool


class Steer(UnitOrder, frozen=True):
    call = "steer"
    position: Point
    velocity: Position
    heading: float


class Remove(UnitOrder, frozen=True):
    call = "remove"


class Destroy(UnitOrder, frozen=True):
    call = "destroy"
    blame: Blame


class Damage(UnitOrder, frozen=True):
    call = "damage"
    share: float
    blame: Blame


class SetEmission(UnitOrder, frozen=True):
    call = "set_emission"
    on: bool


class Explode(Order, frozen=True):
    call = "explode"
    position: Position
    power: float
    blame: Blame


class SetFlag(Order, frozen=True):
    call = "set_flag"
    flag: str
    value: float


CALLS: tuple[str, ...] = tuple(
    kind.call for kind in list(globals().values()) if "call" in getattr(kind, "__dict__", ())
)
