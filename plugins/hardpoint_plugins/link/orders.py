"""Orders on their way to a live game. Each takes effect once, or is reported as failed."""

import itertools
import secrets
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hardpoint_plugins.world import facts, orders

MOST_QUEUED, MOST_UNANSWERED = 1000, 32
PATIENCE_SECONDS = 30.0
"""How long orders wait for a link that has been lost."""


@dataclass
class Ticket:
    """What the game does in one step: one order, or the spawns of one group."""

    id: str
    orders: list[tuple[orders.Order, str]]
    """Each with the mod that gave it."""
    sent: bool = False


class OrderQueue:
    """Keeps each order until the game has answered it.

    After a lost link, an order is sent again with the same id. So the game must remember its answers to at least the
    last `MOST_UNANSWERED` ids, and repeat the answer in place of the deed.

    The last order for each flag has room of its own and outlasts a lost link, since the host already has that value.
    """

    def __init__(self, refused: Callable[[facts.Refused], None], clock: Callable[[], float] = time.monotonic) -> None:
        self._refused = refused
        self._clock = clock
        prefix = secrets.token_hex(6)  # the game's memory outlives a host
        self._ids = (f"{prefix}-{number}" for number in itertools.count(1))
        self._tickets: dict[str, Ticket] = {}
        self._last_for_flag: dict[str, Ticket] = {}
        self._asked: set[str] = set()
        """On the present link."""
        self._round: str | None = None
        self._lost_at: float | None = None

    def add(self, order: orders.Order, mod: str, joins: Callable[[Ticket], bool] | None = None) -> None:
        """It shares an unsent ticket that it `joins`, unless it would overtake an order about the same unit."""
        if joins and (shared := self._ticket_to_share(_unit_of(order), joins)):
            shared.orders.append((order, mod))
        elif self._make_room(order):
            self._keep(Ticket(next(self._ids), [(order, mod)]))
        else:
            self.refuse(order, mod, f"the queue is full: {MOST_QUEUED:,} orders are waiting for the game")

    def _make_room(self, order: orders.Order) -> bool:
        if not isinstance(order, orders.SetFlag):
            return self._others() < MOST_QUEUED
        outdated = self._last_for_flag.get(order.flag)
        if outdated and not outdated.sent and self._others() >= MOST_QUEUED:
            self.answer(outdated.id, "the queue is full, so the flag's next value has taken its place")
        return bool(outdated) or len(self._last_for_flag) < MOST_QUEUED

    def _others(self) -> int:
        """How many tickets are not the last for a flag."""
        return len(self._tickets) - len(self._last_for_flag)

    def _keep(self, ticket: Ticket) -> None:
        self._tickets[ticket.id] = ticket
        if flag := _flag_of(ticket):
            self._last_for_flag[flag] = ticket

    def _is_last_for_its_flag(self, ticket: Ticket) -> bool:
        return self._last_for_flag.get(_flag_of(ticket)) is ticket

    def is_setting(self, flag: str) -> bool:
        """Whether the game has yet to answer the last order that sets this flag."""
        return flag in self._last_for_flag

    def _ticket_to_share(self, unit: str | None, joins: Callable[[Ticket], bool]) -> Ticket | None:
        for ticket in reversed(self._tickets.values()):
            if not ticket.sent and len(ticket.orders) < MOST_QUEUED and joins(ticket):
                return ticket
            if ticket.sent or _unit_of(ticket.orders[0][0]) == unit:
                break
        return None

    def refuse(self, order: orders.Order, mod: str, reason: str) -> None:
        self._refused(facts.Refused(mod, order.call, _unit_of(order), reason))

    def begin(self, round: str) -> None:
        """The link is up. Orders that were given before the very first link belong to this round."""
        if self._round not in (None, round):
            self.fail_all("a new round began")
        self._round, self._lost_at = round, None
        self._asked.clear()

    def tickets(self) -> list[Ticket]:
        return list(self._tickets.values())

    def put_back(self, round: str, tickets: list[Ticket]) -> None:
        """An earlier run's, in place of all others."""
        self._round, self._tickets, self._last_for_flag = round, {}, {}
        for ticket in tickets:
            self._keep(ticket)

    def lose(self) -> None:
        """The link is down, or the game is loading."""
        if self._round is not None and self._lost_at is None:
            self._lost_at = self._clock()

    def tend(self) -> None:
        """Call it on every tick."""
        if self._lost_at is not None and self._others() and self._clock() - self._lost_at > PATIENCE_SECONDS:
            for ticket in list(itertools.filterfalse(self._is_last_for_its_flag, self._tickets.values())):
                self._fail(ticket, f"the link to the game has been down for over {PATIENCE_SECONDS:g} s")

    def due(self) -> Iterator[Ticket]:
        """The tickets to send now, oldest first."""
        for ticket in list(itertools.islice(self._tickets.values(), MOST_UNANSWERED)):
            if ticket.id not in self._asked:
                self._asked.add(ticket.id)
                ticket.sent = True
                yield ticket

    def answer(self, id: str, problem: str = "") -> Ticket | None:
        """Ends a ticket, as failed if there is a `problem`. Gives nothing for one that had already ended."""
        self._asked.discard(id)
        ticket = self._tickets.pop(id, None)
        if ticket and self._is_last_for_its_flag(ticket):
            del self._last_for_flag[_flag_of(ticket)]
        if ticket and problem:
            for order, mod in ticket.orders:
                self.refuse(order, mod, problem)
        return ticket

    def fail_all(self, reason: str) -> None:
        for ticket in list(self._tickets.values()):
            self._fail(ticket, reason)

    def _fail(self, ticket: Ticket, reason: str) -> None:
        doubt = ". The order was sent but never answered, so it may have been done" if ticket.sent else ""
        self.answer(ticket.id, reason + doubt)


def _flag_of(ticket: Ticket) -> str:
    order, _ = ticket.orders[0]
    return order.flag if isinstance(order, orders.SetFlag) else ""


def _unit_of(order: orders.Order) -> str | None:
    return order.unit.name if isinstance(order, orders.Spawn) else getattr(order, "unit", None)
