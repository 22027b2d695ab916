"""Takes each order to the source that it is for, if the admin allows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from hardpoint import PluginHandle
from hardpoint_plugins.world import orders
from hardpoint_plugins.world.leave import Leave
from hardpoint_plugins.world.orders import Order
from hardpoint_plugins.world.simulation.source import Simulation
from hardpoint_plugins.world.source import Source
from hardpoint_plugins.world.state import MAX_FLAGS, State


class Dispatcher:
    def __init__(self, hp: PluginHandle, state: State, simulation: Simulation, game: Source | None) -> None:
        """`game` is the recording or the live game, if there is one."""
        self.simulation = simulation
        self.leave = Leave({})
        self._hp = hp
        self._state = state
        self._game = game
        self._principal: str | None = None
        self._warned: set[tuple[str, str]] = set()
        self._watched_flags: set[str] = set()

    @contextmanager
    def on_behalf_of(self, mod: str) -> Iterator[None]:
        before, self._principal = self._principal, mod
        try:
            yield
        finally:
            self._principal = before

    @property
    def is_live(self) -> bool:
        return bool(self._game and self._game.state)

    def can(self, call: str) -> bool:
        return self._game is None or (call in self._game.accepts and self.leave.allows(self._caller(), call))

    def give(self, order: Order, mod: str | None = None) -> None:
        """An order that is about no one unit. If it cannot go to the game, it is done in the host alone."""
        with self.on_behalf_of(mod or self._caller()):
            if not self._send(order):
                self.simulate(order)
                if self.is_live:
                    self._warn_of_refusal(order.call, "was done in the host alone, and players do not see it")
            elif not isinstance(order, orders.Spawn):  # the host's own units feel a blast, and a flag is set at once
                self.simulate(order)

    def give_to_unit(self, name: str, order: Order) -> bool:
        state = self._state
        body = state.bodies.get(name)
        if body and not body.mirrored:
            self.simulate(order)
            return True
        if state.will_be_live(name):
            return self.give_to_game(name, order)
        if not state.is_known(name):
            call = order.call
            self._warn_once(f"{call} of no unit", lambda: f"'s {call} did nothing: {state.no_such_unit(name)}")
        return False

    def give_to_game(self, name: str, order: Order) -> bool:
        """An order about `name`, which is the game's own."""
        if self._send(order):
            return True
        if self._game and self._game.accepts:
            self._warn_of_refusal(order.call, f"of '{name}' returned false and did nothing")
        else:
            self.warn_of_mirrored(name)
        return False

    def watch_flag(self, name: str) -> None:
        if self._game and name not in self._watched_flags and len(self._watched_flags) < MAX_FLAGS:
            self._watched_flags.add(name)
            self._game.watch_flag(name)

    def warn_of_mirrored(self, name: str) -> None:
        outcome = "which a recording or a live game controls. Such calls return false and do nothing."
        self._warn_once("mirrored", lambda: f" tried to change '{name}', {outcome}")

    def simulate(self, order: Order) -> None:
        self._state.zones.start_watching_if_heard()
        self.simulation.take(order, self._caller())
        self._state.zones.tell_of_crossings()

    def _send(self, order: Order) -> bool:
        """A game cannot take an order back, so one from a mod that is starting waits until that start has worked."""
        if self._game is None or not self.can(order.call):
            return False
        if isinstance(order, orders.Spawn):
            self._state.await_game(order.unit.name, order.unit)
        elif isinstance(order, orders.Activate):
            state, group = self._state, self._state.groups.by_name.get(order.group)
            for name in [name for name in (group.members if group else ()) if name in state.late_in_game]:
                state.await_game(name, state.waiting[name])
        elif isinstance(order, orders.Remove | orders.Destroy):
            self._state.await_game(order.unit, None)
        self._hp.defer(partial(self._game.take, order, self._caller()))
        return True

    def _warn_of_refusal(self, call: str, outcome: str) -> None:
        assert self._game
        if call in self._game.accepts:
            cause = f'To let it reach the game, add "{call}" to world.allow.{self._caller()}.'
        else:
            cause = "This game cannot do that."
        self._warn_once(call, lambda: f"'s {call} {outcome}. {cause}")

    def _warn_once(self, about: str, text: Callable[[], str]) -> None:
        """`text` follows the mod's id."""
        if (key := (self._caller(), about)) not in self._warned:
            self._warned.add(key)
            self._hp.if_start_fails(partial(self._warned.remove, key))
            self._hp.warn(self._caller() + text())

    def _caller(self) -> str:
        return self._principal or self._hp.calling_mod() or self._hp.id
