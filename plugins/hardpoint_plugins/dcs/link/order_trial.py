"""The doctor's trial of each order, on units of its own that it takes away again."""

import secrets
from collections.abc import Callable, Iterator

from hardpoint_plugins.dcs.link.order_lines import fields_of
from hardpoint_plugins.dcs.link.wire import Wire
from hardpoint_plugins.link import Finding
from hardpoint_plugins.world import Blame, Point, Position, UnitSpec, Waypoint, orders

FLAG = "hardpoint_doctor"
ALTITUDE = 9000.0
"""Aircraft up here capture no airfield, and their end harms nothing on the ground."""


def try_orders(wire: Wire, round: str, answers: Callable[[Wire], Iterator[list[str]]]) -> Iterator[Finding]:
    def problem_with(order: orders.Order) -> str:
        id = f"doctor-{secrets.token_hex(6)}"
        wire.send("order", round, id, *fields_of([order]))
        for line in answers(wire):
            if line[:2] == ["answer", id]:
                return line[2]
            if line[:2] == ["failed", "order"]:
                return "the running hook takes no orders. Install it again, and restart the game."
        return "the game did not answer."

    first, second = (f"Hardpoint check {secrets.token_hex(3)}" for _ in range(2))
    trials = [
        _spawn(first, 0, late=True),
        orders.Activate(first),
        orders.Route(first, (Waypoint(x=5000, z=0),), False),
        orders.SetEmission(first, False),
        orders.Remove(first),
        _spawn(second, 2000, late=False),
        orders.Destroy(second, Blame()),
        orders.Explode(Position(0, 2 * ALTITUDE, 0), 1, Blame()),
        orders.SetFlag(FLAG, 1),
    ]
    findings = []
    try:
        for order in trials:
            problem = problem_with(order)
            findings.append(Finding("WRONG" if problem else "ok", order.call, problem or "works."))
            if problem:
                break
    finally:  # a removal is refused if the unit has gone already
        for order in (orders.Remove(first), orders.Remove(second), orders.SetFlag(FLAG, 0)):
            problem_with(order)
    yield from dict.fromkeys(findings)


def _spawn(name: str, z: float, late: bool) -> orders.Spawn:
    return orders.Spawn(UnitSpec(name, "neutral", "plane", Point(x=0, y=ALTITUDE, z=z), "Su-25T", late=late))
