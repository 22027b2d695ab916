"""The doctor's trial of a bridge's orders, on units of its own, high above everything else."""

import itertools
from collections.abc import Collection, Iterator
from typing import Any

from hardpoint_plugins.bridge.doctors_link import DoctorsLink, Fault, Told
from hardpoint_plugins.bridge.protocol import Command
from hardpoint_plugins.link import Finding


class _Trial:
    def __init__(self, link: DoctorsLink, altitude: float) -> None:
        self.spawned: list[str] = []
        self.at = [0, altitude, 0]
        self._link = link
        self._ids = (f"{link.id}-{number}" for number in itertools.count())

    def order(self, call: str, **keys: Any) -> Command:
        return {"do": "order", "id": next(self._ids), "call": call, **keys}

    def spawn(self, late: bool = False) -> Command:
        self.spawned.append(name := f"Doctor {self._link.id[:4]}-{len(self.spawned) + 1}")
        unit = {"name": name, "type": "plane", "side": "neutral", "kind": "plane", "group": name, "attributes": []}
        return self.order("spawn", **unit, at=self.at, on_ground=False, heading=0, late=late, route=[], loop=False)

    def give(self, order: Command, *effects: Told) -> list[Told]:
        return self._link.ask(order["call"], [order], {"is": "done", "id": order["id"]}, *effects)

    def check(self, order: Command, *effects: Told) -> Finding:
        problem = self.give(order, *effects)[-1].get("problem")
        return Finding(
            "WRONG" if problem else "ok", order["call"], f"was refused: {problem}" if problem else "is done."
        )


def try_orders(link: DoctorsLink, calls: Collection[str], altitude: float) -> Iterator[Finding]:
    if not {"spawn", "remove"} <= set(calls):
        yield Finding("note", "orders", "were not tried, since that takes both spawn and remove.")
        return
    trial = _Trial(link, altitude)
    try:
        yield from _try_each(trial, calls)
    finally:
        for name in trial.spawned:  # for one that has gone already, this is only refused
            trial.give(trial.order("remove", unit=name))


def _try_each(trial: _Trial, calls: Collection[str]) -> Iterator[Finding]:
    spawn = trial.spawn()
    unit, at = spawn["name"], trial.at
    yield (spawned := trial.check(spawn, {"is": "unit", "name": unit}))
    if spawned.verdict != "ok":
        return
    if "damage" in calls:
        yield trial.check(damage := trial.order("damage", unit=unit, share=0.25), {"is": "hit", "unit": unit})
        if any(fact["is"] == "hit" and fact.get("unit") == unit for fact in trial.give(damage)):
            raise Fault("once", "failed: an order that came twice was done twice.")
        yield Finding("ok", "once", "holds: an order that came twice was done once.")
    plain: dict[str, dict[str, Any]] = {
        "route": {"unit": unit, "route": [{"at": [5, at[1], 0], "on_ground": False, "speed": 1}], "loop": False},
        "steer": {"unit": unit, "at": at, "on_ground": False, "velocity": [0, 0, 0], "heading": 90},
        "move": {"unit": unit, "at": at, "on_ground": False},
        "set_emission": {"unit": unit, "on": False},
        "set_flag": {"flag": "hardpoint_doctor", "value": 0},
    }
    yield from (trial.check(trial.order(call, **keys)) for call, keys in plain.items() if call in calls)
    if "explode" in calls:
        effects = [{"is": "gone", "unit": unit}] if "steer" in calls else []  # or else it has flown off
        yield trial.check(trial.order("explode", at=at, lethal=5, reach=10, power=1), *effects)
    for call, reason in (("destroy", "destroyed"), ("remove", "removed")):
        if call in calls:
            trial.give(spawn := trial.spawn())
            gone = {"is": "gone", "unit": spawn["name"], "reason": reason}
            yield trial.check(trial.order(call, unit=spawn["name"]), gone)
    if "activate" in calls:
        trial.give(spawn := trial.spawn(late=True))
        yield trial.check(trial.order("activate", group=spawn["group"]), {"is": "unit", "name": spawn["name"]})
