"""The private `_dcs_tasks` service: which task each group is on, whichever DCS mod gave it, and its orders to fire.

A task's steps run in the Lua of the mod that gave it, so only its id is here. Ids rise, and the newest task goes first.
"""

import bisect
import itertools
from collections.abc import Callable
from functools import partial

from hardpoint import Holdings, PluginHandle
from hardpoint_plugins.dcs.scripting.ai.controllers import Controllers
from hardpoint_plugins.dcs.scripting.ai.order_book import OrderBook
from hardpoint_plugins.dcs.scripting.combat.attacks import Attacks
from hardpoint_plugins.dcs.scripting.combat.engagements import Engagements
from hardpoint_plugins.dcs.scripting.combat.firing import Attack, AttackTask
from hardpoint_plugins.world import Unit, World, WorldAccess

MOST_WAITING = 100
"""Tasks for one group, and likewise orders to fire. Beyond that the oldest are dropped."""
LOOK_SECONDS = 5
"""How often an engagement looks for a target."""
_GUARD = AttackTask("EngageOnGuard", attributes=("Air",))


class Tasks:
    def __init__(
        self,
        hp: PluginHandle,
        access: WorldAccess,
        book: OrderBook,
        controllers: Controllers,
        attacks: Attacks,
        engagements: Engagements,
        may_engage: Callable[[], bool],
    ) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._access = access
        self._book = book
        self._controllers = controllers
        self._attacks = attacks
        self._engagements = engagements
        self._may_engage = may_engage
        self._ids = itertools.count(1)
        self._given: Holdings[int, str] = hp.holdings("tasks", self._restack)
        self._stacks: dict[str, list[int]] = {}
        self._fire_orders: dict[str, dict[int, Attack]] = {}
        """These outlast a reload, as routes do."""
        hp.every(1, partial(self._advance, self._attack))
        hp.every(LOOK_SECONDS, partial(self._advance, self._engage))

    def push(self, group: str) -> int:
        """Put a task before the group's others. Gives its id."""
        for old in self._stacks.get(group, [])[: 1 - MOST_WAITING]:
            self._given.remove(old)
        self._given.put(id := next(self._ids), group)
        return id

    def finish(self, id: int) -> None:
        self._given.remove(id)

    def pop_engagement(self, group: str, route_rank: int) -> bool:
        """If the newest thing that it was given is an engagement, drop that."""
        orders = self._fire_orders.get(group, {}).values()
        rank = max((attack.rank for attack in orders if _is_engagement(attack)), default=0)
        if is_newest := rank > max(self._newest(group), route_rank):
            self._cease(group, lambda id, attack: attack.rank == rank)
        return is_newest

    def pop(self, group: str, waypoint_rank: int) -> None:
        """Drop the newest task, or if that is the route of that rank, the task of its waypoint."""
        if (newest := self._newest(group)) > waypoint_rank:
            self._given.remove(newest)
        else:
            self._book.drop_waypoint_task(group)
        self._cease(group, lambda id, attack: attack.rank >= newest and not _is_engagement(attack))

    def clear(self, group: str) -> None:
        """Drop them all, and every order to fire."""
        for id in list(self._stacks.get(group, ())):
            self._given.remove(id)
        self._book.drop_waypoint_task(group)
        self._cease(group, lambda id, attack: attack.task is not _GUARD)

    def forget(self, group: str) -> None:
        """Another group is about to take its name."""
        self.clear(group)
        self._cease(group, lambda id, attack: True)

    def guard(self, group: str) -> None:
        """From now on it fires at the aircraft that it detects, whatever its task."""
        self.fire(group, _GUARD, 0)

    def newest(self, group: str, own: int | None = None) -> int | None:
        """The id of the group's newest task, or 0 if it has none. Nothing if the task `own` has been dropped."""
        return self._newest(group) if own is None or own in self._given else None

    def has_any(self, group: str) -> bool:
        fires = any(attack.task is not _GUARD for attack in self._fire_orders.get(group, {}).values())
        return group in self._stacks or fires or self._book.has_way_to_go(group)

    def fire(self, group: str, task: AttackTask, rank: int) -> int | None:
        """Gives the order's id. Nothing in a live game or a recording, whose units are not ours to fire."""
        if not self._access.knows_all_names:
            return None
        id, attack = next(self._ids), Attack(task, self._hp.calling_mod() or self._hp.id, rank)
        # A patrol's waypoint gives its order again on each lap, and so does a reload.
        self._cease(group, lambda id, old: (old.task, old.rank) == (task, rank))
        self._replace(group, dict([*self._fire_orders.get(group, {}).items(), (id, attack)][-MOST_WAITING:]))
        return id

    def is_firing(self, group: str, order: int) -> bool:
        return order in self._fire_orders.get(group, ())

    def cease(self, group: str, order: int) -> None:
        self._cease(group, lambda id, attack: id == order)

    def _newest(self, group: str) -> int:
        return self._stacks[group][-1] if group in self._stacks else 0

    def _restack(self, id: int, old: str | None, new: str | None) -> None:
        if new is not None:
            bisect.insort(self._stacks.setdefault(new, []), id)
        elif old is not None:
            self._stacks[old].remove(id)
            if not self._stacks[old]:
                del self._stacks[old]

    def _replace(self, group: str, orders: dict[int, Attack]) -> None:
        self._hp.if_start_fails(partial(self._fire_orders.__setitem__, group, self._fire_orders.get(group, {})))
        self._fire_orders[group] = orders

    def _cease(self, group: str, is_meant: Callable[[int, Attack], bool]) -> None:
        orders = self._fire_orders.get(group, {})
        if ended := {id: attack for id, attack in orders.items() if is_meant(id, attack)}:
            self._replace(group, {id: attack for id, attack in orders.items() if id not in ended})
            if any(attack.left_route for attack in ended.values()):
                self._controllers.resume(group)

    def _advance(self, carry_out: Callable[[str, dict[int, Attack]], None]) -> None:
        for group, orders in list(self._fire_orders.items()):
            if orders:
                carry_out(group, orders)
            else:
                del self._fire_orders[group]

    def _units(self, name: str) -> tuple[Unit, ...]:
        """Those that can fire. The orders of a group that has gone are dropped."""
        group = self._book.group(name)
        if not (group and (group.active or any(map(self._world.is_waiting, group.units)))):
            del self._fire_orders[name]
        return self._world.read(group.units) if group and group.active and not self._book.is_off(name) else ()

    def _attack(self, group: str, orders: dict[int, Attack]) -> None:
        newest = self._newest(group)
        due = [id for id, attack in orders.items() if attack.rank >= newest and not _is_engagement(attack)]
        if due and (units := self._units(group)):
            with self._access.on_behalf_of(orders[due[-1]].mod):
                if not self._attacks.carry_out(group, units, orders[due[-1]]):
                    self.cease(group, due[-1])

    def _engage(self, group: str, orders: dict[int, Attack]) -> None:
        holds_fire = self._book.is_off(group, "fire") or self._book.is_off(group, "alarm")
        if (units := self._units(group)) and self._may_engage() and not holds_fire:
            for attack in filter(_is_engagement, orders.values()):
                with self._access.on_behalf_of(attack.mod):
                    self._engagements.carry_out(units, attack)


def _is_engagement(attack: Attack) -> bool:
    return attack.task.name.startswith("Engage")
