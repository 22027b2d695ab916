"""The tasks that fire at given targets, or at a place, until they are done."""

import math

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.miz.flight_paths import AIRCRAFT
from hardpoint_plugins.dcs.scripting.ai.controllers import Controllers
from hardpoint_plugins.dcs.scripting.ai.order_book import OrderBook
from hardpoint_plugins.dcs.scripting.ai.router import Router
from hardpoint_plugins.dcs.scripting.combat.firing import Attack, Firing, level_distance, suits
from hardpoint_plugins.world import Point, Position, Unit, World


class Attacks:
    def __init__(
        self, hp: PluginHandle, book: OrderBook, router: Router, controllers: Controllers, firing: Firing
    ) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._book = book
        self._router = router
        self._controllers = controllers
        self._firing = firing

    def carry_out(self, group: str, units: tuple[Unit, ...], attack: Attack) -> bool:
        """Fire what is ready and in range. False once the attack is over."""
        task = attack.task
        targets = sorted(self._world.read(task.targets), key=lambda each: each.name)
        # It ends only at the turn after its last round, when scripts have heard of that.
        if (task.targets and not targets) or attack.rounds >= (task.rounds or math.inf):
            return False
        shortfalls: list[tuple[float, Position]] = []
        for index, unit in enumerate(units):
            target = targets[index % len(targets)] if targets else None
            aim = target.position if target else self._world.locate(Point(x=task.x, z=task.z))
            usable = [each for each in self._firing.asked_for(unit, task) if suits(each[0], target)]
            if not usable or attack.passes[unit.name] >= (task.passes or math.inf):
                continue
            weapon, left = usable[0]
            shortfalls.append((level_distance(unit, aim.x, aim.z) - weapon.range, aim))
            if shortfalls[-1][0] <= 0 and (unit.in_air or unit.kind not in AIRCRAFT) and self._firing.is_ready(unit):
                self._firing.fire(unit, weapon, left, target, attack)
        if shortfalls:
            self._steer(group, units, attack, *max(shortfalls, key=lambda each: each[0]))
        elif not attack.rounds:
            self._hp.warn(f"the group '{group}' has no weapon for its {task.name} task. Check its payload and ammo.")
        return bool(shortfalls)

    def _steer(self, group: str, units: tuple[Unit, ...], attack: Attack, shortfall: float, aim: Position) -> None:
        """Aircraft close in, and vehicles stop to fire."""
        if shortfall > 0 and all(unit.in_air for unit in units):
            self._router.divert(group, aim)
            attack.left_route = True
        elif shortfall <= 0 and units[0].kind == "vehicle" and not self._controllers.is_halted(group):
            self._controllers.halt(group)
            attack.left_route = True
        elif shortfall > 0 and not attack.has_warned and self._stays_out_of_range(group, units[0], attack):
            attack.has_warned = True
            self._hp.warn(f"the group '{group}' is {shortfall:,.0f} m out of range for its {attack.task.name} task.")

    def _stays_out_of_range(self, group: str, leader: Unit, attack: Attack) -> bool:
        may_close = attack.task.targets or leader.kind in AIRCRAFT or self._book.has_way_to_go(group)
        return not (attack.rounds or may_close)
