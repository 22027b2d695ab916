"""The doctor's trial of a bridge's orders, on units of its own, high above everything else."""

import itertools
from collections.abc import Iterator
from typing import Any

from hardpoint_plugins.link import Finding
from hardpoint_plugins.bridge.stand_in import Fault, Record, StandIn

_ALTITUDE = 500


class _Trial:
    def __init__(self, host: StandIn, near: list[float]) -> None:
        self.spawned: list[str] = []
        self.at = [near[0], near[1] + _ALTITUDE, near[2]]
        self._host = host
        self._ids = (f"{host.link}-{number}" for number in itertools.count())

    def order(self, call: str, **keys: Any) -> Record:
        return {"do": "order", "id": next(self._ids), "call": call, **keys}

    def spawn(self, late: bool = False) -> Record:
        self.spawned.append(name := f"Doctor {self._host.link[:4]}-{len(self.spawned) + 1}")
        unit = {"name": name, "type": "plane", "side": "neutral", "kind": "plane", "group": name, "attributes": []}
        return self.order("spawn", **unit, at=self.at, on_ground=False, heading=0, late=late, route=[], loop=False)

    def give(self, order: Record) -> list[Record]:
        return self._host.ask(order["call"], order, {"is": "done", "id": order["id"]})

    def check(self, order: Record, effect: Record | None = None) -> Finding:
        *facts, done = self.give(order)
        if done.get("problem"):
            return Finding("WRONG", order["call"], f"was refused: {done['problem']}")
        if effect and not any(effect.items() <= fact.items() for fact in facts):
            return Finding("WRONG", order["call"], f"had no `{effect['is']}` fact before its `done`.")
        return Finding("ok", order["call"], "is done.")


def try_orders(host: StandIn, calls: list[str], near: list[float]) -> Iterator[Finding]:
    if not {"spawn", "remove"} <= set(calls):
        yield Finding("note", "orders", "were not tried, since that takes both spawn and remove.")
        return
    trial = _Trial(host, near)
    try:
        yield from _try_each(trial, calls)
    finally:
        for name in trial.spawned:  # for one that has gone already, this is only refused
            trial.give(trial.order("remove", unit=name))


def _try_each(trial: _Trial, calls: list[str]) -> Iterator[Finding]:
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
    north = [at[0] + 5, at[1], at[2]]
    for call, keys in (
        ("route", {"route": [{"at": north, "on_ground": False, "speed": 1}], "loop": False}),
        ("steer", {"at": at, "on_ground": False, "velocity": [0, 0, 0], "heading": 90}),
        ("move", {"at": at, "on_ground": False}),
    ):
        if call in calls:
            yield trial.check(trial.order(call, unit=unit, **keys))
    if "explode" in calls:
        yield trial.check(trial.order("explode", at=at, lethal=5, reach=10), {"is": "gone", "unit": unit})
    for call, reason in (("destroy", "destroyed"), ("remove", "removed")):
        if call in calls:
            trial.give(spawn := trial.spawn())
            gone = {"is": "gone", "unit": spawn["name"], "reason": reason}
            yield trial.check(trial.order(call, unit=spawn["name"]), gone)
    if "activate" in calls:
        trial.give(spawn := trial.spawn(late=True))
        yield trial.check(trial.order("activate", group=spawn["group"]), {"is": "unit", "name": spawn["name"]})
