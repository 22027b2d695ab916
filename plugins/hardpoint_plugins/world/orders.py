"""Orders: what a mod wants of a source. Each is made by the `world` call that it names."""

import re
from typing import ClassVar

from hardpoint import Record
from hardpoint_plugins.world.records import Blame, Point, Position, UnitSpec, Waypoint


class Order(Record, frozen=True, tag=True):
    call: ClassVar[str]
    """`SetFlag`'s is "set_flag"."""

    def __init_subclass__(cls) -> None:
        if "call" not in vars(cls):
            cls.call = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()


class Spawn(Order, frozen=True):
    unit: UnitSpec


class Activate(Order, frozen=True):
    group: str


class UnitOrder(Order, frozen=True):
    unit: str


class Move(UnitOrder, frozen=True):
    position: Point
    heading: float | None


class Route(UnitOrder, frozen=True):
    waypoints: tuple[Waypoint, ...]
    loop: bool


class Steer(UnitOrder, frozen=True):
    position: Point
    velocity: Position
    heading: float


class Remove(UnitOrder, frozen=True):
    pass


class Destroy(UnitOrder, frozen=True):
    blame: Blame


class Damage(UnitOrder, frozen=True):
    share: float
    blame: Blame


class Heal(UnitOrder, frozen=True):
    share: float


class SetEmission(UnitOrder, frozen=True):
    on: bool


class Explode(Order, frozen=True):
    position: Position
    power: float
    blame: Blame


class SetFlag(Order, frozen=True):
    flag: str
    value: float


class PlayerOrder(Order, frozen=True):
    player: str


class Leave(PlayerOrder, frozen=True):
    pass


class Kick(PlayerOrder, frozen=True):
    reason: str


def kinds() -> list[type[Order]]:
    return [each for kind in Order.__subclasses__() for each in kind.__subclasses__() or [kind]]


CALLS = tuple(each.call for each in kinds())
STANDING_CALLS = ("set_side", "forbid")
"""These make no order. The host keeps what they set, and a game is told how things stand."""


def why_not_accepted(call: str) -> str:
    return "nothing in the game offers that call" if "." in call else "this game cannot do that"
