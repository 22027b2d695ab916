"""Sends mods' orders to the hook, and hears its answers."""

from collections.abc import Collection, Iterator

from hardpoint_plugins.dcs.link.causes import Causes
from hardpoint_plugins.dcs.link.order_lines import Fields, fields_of, fits_a_line, objection, share_a_group
from hardpoint_plugins.link import OrderQueue, Ticket
from hardpoint_plugins.world import Tell, facts, orders

CALLS: Collection[str] = ("spawn", "activate", "route", "remove", "destroy", "explode", "set_emission", "set_flag")
OLD_HOOK = "the game's hook is too old to take orders; run hardpoint dcs install again, and restart the game"


class Orders:
    def __init__(self, causes: Causes) -> None:
        self.accepts = CALLS
        self._causes = causes
        self._tell: Tell
        self._refusals: list[facts.Refused] = []
        self._queue = OrderQueue(self._refusals.append)
        self._round = ""
        self._offered = False
        """Whether the hook on this link has said that it takes orders."""

    def take(self, order: orders.Order, mod: str) -> None:
        if problem := objection(order) if self.accepts else OLD_HOOK:
            self._queue.refuse(order, mod, problem)
        elif isinstance(order, orders.Spawn):
            self._queue.add(order, mod, lambda ticket: _joins(order, ticket))
        else:
            self._queue.add(order, mod)

    def tend(self, tell: Tell) -> None:
        self._tell = tell
        self._queue.tend()
        while self._refusals:
            tell(self._refusals.pop(0))

    def begin(self, round: str) -> None:
        if round != self._round:
            self._causes.new_round()
        self._round = round
        self._queue.begin(round)

    def lose(self) -> None:
        self._offered = False
        self._queue.lose()

    def commands(self) -> Iterator[Fields]:
        for ticket in self._queue.due() if self._offered else ():
            batch = [order for order, _ in ticket.orders]
            if not fits_a_line(fields := fields_of(batch)):
                self._queue.answer(ticket.id, "the group is too large to send; split it into several")
                continue
            self._causes.sent(batch[0])
            yield "order", self._round, ticket.id, *fields

    def hear_offer(self) -> None:
        self._offered, self.accepts = True, CALLS

    def hear_sweep(self) -> None:
        """A hook that takes orders says so before its first sweep."""
        if not self._offered:
            self.accepts = ()
            self._queue.fail_all(OLD_HOOK)

    def hear_answer(self, id: str, problem: str) -> None:
        ticket = self._queue.answer(id, problem)
        for order, mod in ticket.orders if ticket else ():
            if problem:
                self._causes.failed(order)
            else:
                for fact in self._causes.done(order, mod):
                    self._tell(fact)

    def hear_unrouted(self, unit: str, problem: str) -> None:
        if given := self._causes.routes.pop(unit, None):
            self._queue.refuse(*given, problem)


def _joins(spawn: orders.Spawn, ticket: Ticket) -> bool:
    first, _ = ticket.orders[0]
    return isinstance(first, orders.Spawn) and share_a_group(first.unit, spawn.unit)
