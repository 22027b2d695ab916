"""Keeps mods' orders until the bridge has answered them, and does the part of them that is the host's."""

import operator
from collections import deque
from collections.abc import Collection, Iterator
from functools import partial, reduce

from msgspec import Raw, Struct, msgpack
from msgspec.json import encode

from hardpoint import BadValue, PluginHandle
from hardpoint_plugins.bridge.declared.calls import CallOrder
from hardpoint_plugins.bridge.declared.on_the_wire import answer_to, of_an_earlier_run
from hardpoint_plugins.bridge.flags import GameFlags
from hardpoint_plugins.bridge.order_keys import OrderKeys
from hardpoint_plugins.bridge.protocol import MOST_BYTES, Command, command, one_line
from hardpoint_plugins.link import OrderQueue, Ticket
from hardpoint_plugins.world import Blame, Tell, UnitSpec, WorldAccess, facts, orders


class SavedOrders(Struct):
    tickets: list[tuple[str, bool, list[tuple[Raw, str]]]]
    held: dict[str, tuple[orders.Spawn, str]]
    speeds: dict[str, float]
    blames: dict[str, Blame]
    news: list[facts.Refused | facts.Answered | facts.Expected | facts.Gone | facts.Emitting]


class _BridgeQueue(OrderQueue):
    def __init__(self, news: list[facts.Fact]) -> None:
        super().__init__(news.append)
        self._news = news

    def refuse(self, order: orders.Order, mod: str, reason: str) -> None:
        super().refuse(order, mod, reason)
        if isinstance(order, CallOrder):
            self._news.append(facts.Answered(order.key, error=reason))


class OrderSender:
    def __init__(self, hp: PluginHandle, access: WorldAccess, accepts: Collection[str], flags: GameFlags) -> None:
        self.game_accepts = accepts
        self.in_groups = False
        """Whether the game must be sent a group's spawns together."""
        self.awaited = access.orders.awaited
        self._keys = OrderKeys(hp.use("world"), self.as_ordered)
        self._flags = flags
        self._news: list[facts.Fact] = []
        """For the next tick, since an order comes in the middle of a mod's turn."""
        self._queue = _BridgeQueue(self._news)
        self._held: dict[str, tuple[orders.Spawn, str]] = {}
        """Spawns whose `start_time` is ahead, each with its mod."""
        self._time = 0.0
        self._blames: dict[str, Blame] = {}
        """Of the orders that are sent and unanswered."""
        self._done: deque[Ticket] = deque(maxlen=200)
        """A game may find later that one of these has failed."""

    def take(self, order: orders.Order, mod: str) -> None:
        match order:
            case orders.SetFlag() if order.call not in self.game_accepts:
                pass  # the game has no flags, and the world has set its own
            case orders.SetFlag(flag, value):
                self._add(order, mod)
                if self._queue.is_setting(flag):
                    self._flags.note(flag, value)
            case orders.Spawn(spec) if spec.seat or spec.player or spec.follows:
                self._queue.refuse(order, mod, "this game cannot spawn a unit with `seat`, `player` or `follows`")
            case orders.Spawn(spec) if not spec.late and spec.start_time > self._time:
                self._held[spec.name] = order, mod
                self._news.append(facts.Expected(spec))
            case orders.Remove(unit) if unit in self._held:
                del self._held[unit]
                self._news.append(facts.Gone(unit, "removed"))
            case orders.Activate(group):
                held = [name for name, (spawn, _) in self._held.items() if (spawn.unit.group or name) == group]
                for name in held:
                    self._add(*self._held.pop(name))
                if not held or any(
                    spec.late and (spec.group or spec.name) == group for spec in self.awaited.coming.values()
                ):
                    self._add(order, mod)
            case _:
                self._add(order, mod)

    def _add(self, order: orders.Order, mod: str) -> None:
        self._queue.add(order, mod, partial(_joins, order) if self.in_groups else None)

    def begin(self, round: str, new_round: bool) -> None:
        self._queue.begin(round)
        if new_round:
            self._blames.clear()
            for spawn, mod in self._held.values():
                self._queue.refuse(spawn, mod, "a new round began")
            self._held, self._keys.speeds = {}, {}

    def saved(self) -> SavedOrders:
        tickets = [
            (each.id, each.sent, [(Raw(msgpack.encode(order)), mod) for order, mod in each.orders])
            for each in self._queue.tickets()
        ]
        return SavedOrders(tickets, self._held, self._keys.speeds, self._blames, self._news)  # type: ignore[arg-type]

    def put_back(self, round: str, saved: SavedOrders) -> None:
        self._queue.put_back(
            round,
            [Ticket(id, [(_read(order), mod) for order, mod in given], sent) for id, sent, given in saved.tickets],
        )
        self._held, self._keys.speeds, self._blames = saved.held, saved.speeds, saved.blames
        self._news[:] = [fact for fact in saved.news if not isinstance(fact, facts.Answered)]

    def lose(self) -> None:
        self._queue.lose()

    def hear_time(self, time: float) -> None:
        self._time = time
        for name in [name for name, (spawn, _) in self._held.items() if spawn.unit.start_time <= time]:
            self._add(*self._held.pop(name))

    def hear_done(self, id: str, problem: str | None, result: object = None) -> None:
        self._blames.pop(id, None)
        if (ticket := self._queue.answer(id, one_line(problem or ""))) and not problem:
            self._hear_success(ticket, result)
        elif problem and (ticket := next((each for each in self._done if each.id == id), None)):
            self._queue.refuse(*ticket.orders[0], one_line(problem))

    def _hear_success(self, ticket: Ticket, result: object) -> None:
        order, mod = ticket.orders[0]
        if isinstance(order, orders.SetEmission):  # a game cannot read it back, so no sweep would make up for it
            self._news.append(facts.Emitting(order.unit, order.on))
        if not isinstance(order, CallOrder):
            self._done.append(ticket)
            return
        try:
            self._news.append(answer_to(order, result))
        except BadValue as error:
            self._queue.refuse(order, mod, f"it was done, but {error}")

    def forget(self, unit: str) -> None:
        self._keys.speeds.pop(unit, None)

    def as_ordered(self, unit: str) -> UnitSpec | None:
        """How a unit that has yet to appear was described."""
        return self.awaited.coming.get(unit) or self.awaited.late.get(unit)

    def hear_flag(self, fact: facts.Flagged, tell: Tell) -> None:
        """An order that is on its way will replace the game's value, and the game will then tell the flag again."""
        if not self._queue.is_setting(fact.flag) and self._flags.note(fact.flag, fact.value):
            tell(fact)

    def blame_behind(self, by: str | None, weapon: str | None) -> Blame | None:
        """That of the order that did this harm. A bridge need repeat only its unit and its weapon."""
        return next((each for each in self._blames.values() if (each.by, each.weapon) == (by, weapon)), None)

    def tell_news(self, tell: Tell) -> None:
        self._queue.tend()
        while self._news:
            tell(self._news.pop(0))

    def commands(self) -> Iterator[Command]:
        for ticket in self._queue.due():
            order, _ = ticket.orders[0]
            if order.call not in self.game_accepts:
                self._queue.answer(ticket.id, orders.why_not_accepted(order.call))
                if isinstance(order, orders.SetFlag):  # it was given before the game said what it accepts
                    self._flags.note(order.flag, 0)
                continue
            if blame := getattr(order, "blame", None):
                self._blames[ticket.id] = blame
            first, *others = [self._keys.of(each) for each, _ in ticket.orders]
            worded = command("order", id=ticket.id, call=order.call, others=others or None, **first)
            if len(encode(worded)) > MOST_BYTES // 2:
                self.hear_done(ticket.id, f"it is too large to send, at over {MOST_BYTES // 2048} KiB")
            else:
                yield worded


def _read(saved: Raw) -> orders.Order:
    order: orders.Order = msgpack.decode(saved, type=reduce(operator.or_, orders.kinds()))
    return of_an_earlier_run(order) if isinstance(order, CallOrder) else order


def _joins(order: orders.Order, ticket: Ticket) -> bool:
    """Statics have no groups."""
    match order, ticket.orders[0][0]:
        case orders.Spawn(a), orders.Spawn(b) if a.kind != "static":
            return (a.group or a.name, a.side, a.kind, a.late) == (b.group or b.name, b.side, b.kind, b.late)
    return False
