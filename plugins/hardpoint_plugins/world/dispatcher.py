"""Takes each order to the source that it is for, if the admin allows."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from hardpoint import Place, PluginHandle, covers, suggest
from hardpoint_plugins.world import orders
from hardpoint_plugins.world.events import OrderFailed
from hardpoint_plugins.world.facts import Fact
from hardpoint_plugins.world.orders import Order
from hardpoint_plugins.world.permissions import CALLS_IN_ANOTHERS_NAME, CallPermissions
from hardpoint_plugins.world.simulation.source import SimulatedSource
from hardpoint_plugins.world.source import Source
from hardpoint_plugins.world.state import MAX_FLAGS, State

_DONE_IN_HOST = (*CALLS_IN_ANOTHERS_NAME, *orders.CALLS_KEPT_BY_HOST)


class Dispatcher:
    def __init__(
        self, hp: PluginHandle, state: State, simulation: SimulatedSource, game: Source | None, is_live: bool
    ) -> None:
        """`game` is the recording or the live game, if there is one."""
        self.simulation = simulation
        self.is_live = is_live
        self.permissions = CallPermissions(None, {}, {})
        self.checks_a_live_game = False
        self.awaited = state.awaited
        self._hp = hp
        self._is_dry = hp.dry
        self._noted: set[tuple[str, str]] = set()
        self._state = state
        self._game = game
        self._principal: str | None = None
        self._warned: set[tuple[str, str]] = set()
        self._lacking: dict[str, dict[str, None]] = {}
        self._watched_flags: set[str] = set()
        self._refusals: list[OrderFailed] = []

    @contextmanager
    def on_behalf_of(self, mod: str) -> Iterator[None]:
        before, self._principal = self._principal, mod
        try:
            yield
        finally:
            self._principal = before

    def can(self, call: str) -> bool:
        if self._game is None or ((call in _DONE_IN_HOST or "." in call) and not self.is_live):
            return True
        return (call in CALLS_IN_ANOTHERS_NAME or call in self._game.accepts) and self.permissions.allows(
            self._caller(), call
        )

    @property
    def game_accepts(self) -> Collection[str]:
        return self._game.accepts if self._game else ()

    def game_can(self, what: str) -> bool:
        """Whoever asks. With no live game, the simulation can."""
        return not self.is_live or what in self.game_accepts

    def permits(self, call: str, mod: str | None = None, unit: str | None = None) -> bool:
        """Whether the caller, or that mod, may go on. If not, it is told so."""
        with self.on_behalf_of(mod or self._caller()):
            self.note_use(call)
            if self.is_live and not self.can(call):
                self.refuse(call, unit)
                return False
        return True

    def note_use(self, call: str, mod: str | None = None, place: Place | None = None, is_sure: bool = True) -> None:
        """The simulation permits everything, so this is how an author learns what a live game would refuse."""
        if self._is_dry and (use := (mod or self._caller(), call)) not in self._noted:
            self._noted.add(use)
            if self.permissions.is_needed_for(call) and not covers(self._hp.asked_by(use[0]), call):
                self._hp.note_unasked(*use, is_sure and not self.permissions.allows(*use), place)

    def lacks(self, mod: str, calls: Iterable[str]) -> str | None:
        """Which of those calls the mission's live game does not allow that mod, with the lines that would."""
        possible = [call for call in calls if self._game is None or call in self._game.accepts]
        lacking = [call for call in possible if not self.permissions.allows(mod, call)]
        if lacking and (self.is_live or self.checks_a_live_game):
            return f"{', '.join(lacking)}. {self.permissions.how_to_allow(mod, lacking)}"
        return None

    def tell_of_refusals(self) -> None:
        """On the next tick, as a game would, so that a mod which tries again does not spin within one frame."""
        while self._refusals:
            self._hp.emit(self._refusals.pop(0))

    def spawn(self, order: orders.Spawn) -> None:
        if order.unit.virtual or (self.permits("spawn", unit=order.unit.name) and not self._send(order)):
            self.simulate(order)

    def give(self, order: Order, mod: str | None = None) -> None:
        """An order that is about no one unit. The host's own units feel it too."""
        with self.on_behalf_of(mod or self._caller()):
            if self.permits(order.call):
                self._send(order)
                self.simulate(order)

    def call(self, order: Order, mod: str) -> str | None:
        """One of the live game's declared calls. If it is not sent, this gives the reason."""
        with self.on_behalf_of(mod):
            return None if self._send(order) else self.refuse(order.call, None)

    def set_flag(self, order: orders.SetFlag) -> None:
        """Flags are the story's own, so only their copy in the game needs permission."""
        if not self._send(order) and self._game and order.call in self._game.accepts:
            self._warn_once(order.call, lambda: f"'s flags are not copied to the game. {self._remedy(order.call)}")
        self.simulate(order)

    def give_to_unit(self, name: str, order: Order) -> bool:
        state = self._state
        body = state.bodies.get(name)
        if body and not body.spec.virtual:
            self.note_use(order.call)
        if body and not body.from_game:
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
        if self.is_live:
            self.refuse(order.call, None if isinstance(order, orders.Activate) else name)
        else:
            self.warn_of_read_only(name)
        return False

    def give_to_player(self, order: orders.PlayerOrder) -> bool:
        if not self.has_player(order.player, order.call):
            return False
        self.note_use(order.call)
        body = self._state.players.get(order.player)
        if not (body.player_from_game if body else self._state.people.connected[order.player].from_game):
            self.simulate(order)
        elif not self._send(order):
            if self.is_live:
                self.refuse(order.call, body.name if body else None)
            else:
                self.warn_of_read_only(body.name if body else order.player)
            return False
        return True

    def has_player(self, player: str, call: str) -> bool:
        """If not, the caller is warned. It is no error, since a player may leave at any moment."""
        if player not in (connected := self._state.people.connected):
            problem = f"'s {call} did nothing: there is no player '{player}'."
            self._warn_once(f"{call} of no player", lambda: f"{problem} {suggest(player, connected)}")
        return player in connected

    def watch_flag(self, name: str) -> None:
        if self._game and name not in self._watched_flags and len(self._watched_flags) < MAX_FLAGS:
            self._watched_flags.add(name)
            self._game.watch_flag(name)

    def warn_of_read_only(self, name: str) -> None:
        outcome = "which a recording or a feed controls. Such calls return false and do nothing."
        self._warn_once("read only", lambda: f" tried to change '{name}', {outcome}")

    def simulate(self, order: Order) -> None:
        self._state.zones.start_watching_if_heard()
        self.simulation.take(order, self._caller())
        self._state.zones.tell_of_crossings()

    def tell(self, fact: Fact) -> None:
        """As the simulation would."""
        self._state.zones.start_watching_if_heard()
        self.simulation.tell(fact)
        self._state.zones.tell_of_crossings()

    def refuse(self, call: str, unit: str | None, why: str | None = None) -> str:
        """Tells the caller. With no `why`, it is that the call is not allowed, or that the game cannot do it."""
        reason = why or ("it is not allowed" if self._could_be_allowed(call) else orders.why_not_accepted(call))
        self._hp.defer(partial(self._refusals.append, OrderFailed(self._caller(), call, unit, reason)))
        other_way = " For a unit in the host alone, set `virtual = true`." if call == "spawn" else ""
        remedy = "" if why else self._remedy(call)
        self._warn_once(call + (why or ""), lambda: f"'s {call} did nothing: {reason}.{other_way} {remedy}".rstrip())
        return reason

    def _send(self, order: Order) -> bool:
        """A game cannot take an order back, so one from a mod that is starting waits until that start has worked."""
        if self._game is None or not self.can(order.call):
            return False
        if isinstance(order, orders.Spawn):
            self.awaited.expect(order.unit.name, order.unit)
        elif isinstance(order, orders.Activate):
            for spec in self.awaited.late.values():
                if (spec.group or spec.name) == order.group:
                    self.awaited.expect(spec.name, spec)
        elif isinstance(order, orders.Remove | orders.Destroy):
            self.awaited.expect(order.unit, None)
        self._hp.defer(partial(self._game.take, order, self._caller()))
        return True

    def _could_be_allowed(self, call: str) -> bool:
        return call in CALLS_IN_ANOTHERS_NAME or bool(self._game and call in self._game.accepts)

    def _remedy(self, call: str) -> str:
        """With the calls that were refused before, so that the last advice is all that the admin needs."""
        if not self._could_be_allowed(call):
            return ""
        mod = self._caller()
        self._lacking.setdefault(mod, {})[call] = None
        calls = [each for each in self._lacking[mod] if not self.permissions.allows(mod, each)]
        return "In place of the advice above: " * (len(calls) > 1) + self.permissions.how_to_allow(mod, calls)

    def _warn_once(self, about: str, text: Callable[[], str]) -> None:
        """`text` follows the mod's id."""
        if (key := (self._caller(), about)) not in self._warned:
            self._warned.add(key)
            self._hp.if_start_fails(partial(self._warned.remove, key))
            self._hp.warn(self._caller() + text())

    def _caller(self) -> str:
        return self._principal or self._hp.calling_mod() or self._hp.id
