"""Orders: what a mod wants of a source. Each is made by the `world` call that it names."""

import re
from typing import ClassVar

from hardpoint import Record
from hardpoint_plugins.world.records import Blame, Point, Position, UnitSpec, Waypoint


class Order(Record, frozen=True, tag=True):
    call: ClassVar[str]
    """`SetFlag`'s is "set_flag"."""
    lets_a_mod: ClassVar[str]
    """For the admin who is asked to allow it."""

    def __init_subclass__(cls) -> None:
        if "call" not in vars(cls):
            cls.call = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()


class Spawn(Order, frozen=True):
    lets_a_mod = "add units to the game"
    unit: UnitSpec


class Activate(Order, frozen=True):
    lets_a_mod = "bring in the mission's late groups"
    group: str


class UnitOrder(Order, frozen=True):
    unit: str


class Move(UnitOrder, frozen=True):
    lets_a_mod = "put any unit or player somewhere else"
    position: Point
    heading: float | None


class Route(UnitOrder, frozen=True):
    lets_a_mod = "send units along routes"
    waypoints: tuple[Waypoint, ...]
    loop: bool


class Steer(UnitOrder, frozen=True):
    lets_a_mod = "steer units"
    position: Point
    velocity: Position
    heading: float


class Remove(UnitOrder, frozen=True):
    lets_a_mod = "take units out of the game"


class Destroy(UnitOrder, frozen=True):
    lets_a_mod = "kill any unit or player"
    blame: Blame


class Damage(UnitOrder, frozen=True):
    lets_a_mod = "hurt any unit or player"
    share: float
    blame: Blame


class Heal(UnitOrder, frozen=True):
    lets_a_mod = "heal units and players"
    share: float


class SetEmission(UnitOrder, frozen=True):
    lets_a_mod = "switch radars on and off"
    on: bool


class Explode(Order, frozen=True):
    lets_a_mod = "set off explosions, and fire weapons"
    position: Position
    power: float
    blame: Blame


class SetFlag(Order, frozen=True):
    lets_a_mod = "set the game's own flags, which its triggers act on"
    flag: str
    value: float


class PlayerOrder(Order, frozen=True):
    player: str


class Leave(PlayerOrder, frozen=True):
    lets_a_mod = "take players out of their units"


class Kick(PlayerOrder, frozen=True):
    lets_a_mod = "throw players off the server"
    reason: str


def kinds() -> list[type[Order]]:
    return [each for kind in Order.__subclasses__() for each in kind.__subclasses__() or [kind]]


CALLS_IN_WORDS = {each.call: each.lets_a_mod for each in kinds()}
CALLS = tuple(CALLS_IN_WORDS)
CALLS_KEPT_BY_HOST = {
    "set_side": "choose each player's side",
    "forbid": "make rules that stop players from connecting, taking a seat, chatting, harming, digging or building",
}
"""These make no order. The host keeps what they set, and a game is told how things stand."""


def why_not_accepted(call: str) -> str:
    return "nothing in the game offers that call" if "." in call else "this game cannot do that"
