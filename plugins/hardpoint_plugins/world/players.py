"""The part of the `world` service that is about players, and what they may do."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from hardpoint import Handle, HardpointError, convert, suggest
from hardpoint_plugins.world import facts, orders
from hardpoint_plugins.world.dispatcher import Dispatcher
from hardpoint_plugins.world.records import Action, Name, Side, Unit
from hardpoint_plugins.world.rulebook import Rulebook
from hardpoint_plugins.world.rules import AttemptDetails, RuleOptions
from hardpoint_plugins.world.state import State


class Players:
    def __init__(self, state: State, dispatcher: Dispatcher, rules: Rulebook) -> None:
        self._state = state
        self._people = state.people
        self._population = state.population
        self._bodies = state.bodies
        self._orders = dispatcher
        self._rules = rules

    def player(self, player: str) -> Unit | None:
        """The unit that a player is in, or nothing."""
        body = self._state.players.get(self._people.spelt(player))
        return body.unit(self._population.now) if body else None

    def players(self) -> tuple[str, ...]:
        """The names of the players who are in a unit."""
        return tuple(self._state.players)

    def connected(self) -> tuple[str, ...]:
        """The names of all players on the server, in a unit or not, in the order that they came."""
        return tuple(self._people.connected)

    def player_id(self, player: Name) -> str:
        """The game's lasting id for a player, or else their name. Keep scores under this."""
        return self._people.id_of(player) or player

    def player_side(self, player: str) -> Side | None:
        """A player's side, even while they are dead. Nothing if they are not connected."""
        return self._people.side_of(player)

    def has_role(self, player: str, role: Name) -> bool:
        """Whether `[world.roles]` lists a player's lasting id under that role, or Luanti gives them that privilege."""
        self._people.check_role(role)
        return self._people.has_role(player, role)

    def seats(self) -> tuple[str, ...]:
        """The units that exist only once a player joins them, and are free."""
        return tuple(name for name in self._state.seats if name not in self._bodies)

    def join(self, player: Name, unit: str) -> Unit | None:
        """Put a player in a seat or a live unit, out of any other. Nothing if it is not allowed, or a rule refuses.

        This happens in the host alone: a live game is not told.
        """
        if not self._orders.permits("join", unit=unit):
            return None
        player, body, seats = self._people.spelt(player), self._bodies.get(unit), self._state.seats
        if body is None and unit not in seats:
            raise HardpointError(f"there is no seat or live unit '{unit}'. {suggest(unit, [*seats, *self._bodies])}")
        if (body and body.spec.virtual) or (self._orders.is_live and not (body and body.from_game)):
            raise HardpointError(f"'{unit}' would exist in the host alone, so it cannot hold a player.")
        if body and body.player not in (None, player):
            raise HardpointError(f"{body.player} is in {unit} already; choose another unit.")
        if body is None or body.player is None:
            self._check_free_to_move(player)
            may_connect = player in self._people.connected or self._rules.allows(player, "connect")
            if not (may_connect and self._rules.allows(player, "seat", AttemptDetails(unit=unit))):
                return None
            if body is None:
                self._orders.tell(facts.Appeared(replace(seats[unit], player=None)))
            self._orders.tell(facts.Joined(player, unit))
        return self._bodies[unit].unit(self._population.now)

    def leave(self, player: str) -> bool:
        """Move a player to the spectators. A seat goes with them. False if refused, or they are in no unit."""
        person = self._people.connected.get(player := self._people.spelt(player))
        # The second seat of a live game's aircraft is no unit.
        may_be_seated = player in self._state.players or bool(person and person.from_game and person.side != "neutral")
        return may_be_seated and self._orders.give_to_player(orders.Leave(player))

    def kick(self, player: str, reason: Annotated[str, Meta(max_length=500)] = "") -> bool:
        """Disconnect a player, who sees the reason and may come back. False if refused, or they are absent."""
        return self._orders.give_to_player(orders.Kick(self._people.spelt(player), reason))

    def set_side(self, player: str, side: Side) -> bool:
        """Put a player and their unit on a side, at once. False if refused, as where a seat decides it."""
        body = self._state.players.get(player := self._people.spelt(player))
        if not self._orders.has_player(player, "set_side"):
            return False
        if not self._orders.game_can("set_side") or (body and (body.spec.seat or self._is_recorded(player))):
            self._orders.refuse("set_side", body.name if body else None, "a player's seat decides their side")
            return False
        if allowed := self._orders.permits("set_side"):
            self._orders.tell(facts.Sided(player, side))
        return allowed

    def forbid(self, action: Action, options: RuleOptions | None = None) -> Handle:
        """Make a rule, which the game applies by itself. It holds until it is cancelled, or your mod goes.

        If it is refused, you hear `order_failed`.
        """
        return self._rules.add(action, options or RuleOptions())

    def _is_recorded(self, player: str) -> bool:
        return self._state.players[player].from_game and not self._orders.is_live

    def _check_free_to_move(self, player: str) -> None:
        if (body := self._state.players.get(player)) and body.player_from_game:
            raise HardpointError(
                f"{player} is in '{body.name}' in a recording or a live game, which alone can move them. "
                "Use another player's name, or none."
            )


class MadeUpPlayers:
    """The private service through which a test does what only a player can."""

    def __init__(self, state: State, dispatcher: Dispatcher, rules: Rulebook) -> None:
        self._state = state
        self._orders = dispatcher
        self._rules = rules

    def connect(self, player: Name, id: Name | None = None) -> bool:
        if player in self._state.people.connected:
            raise HardpointError(f"{player} is connected already.")
        self._orders.tell(facts.Identified(player, id or player))
        if allowed := self._rules.allows(player, "connect"):
            self._orders.tell(facts.Connected(player, id or player))
        return allowed

    def disconnect(self, player: Name) -> None:
        self._check_connected(player)
        self._orders.tell(facts.Disconnected(player))

    def attempt(self, player: Name, action: Any, given: Any) -> bool:
        """A slip must not pass for an action that is allowed."""
        action = convert(action, Action, "attempt: action")  # type: ignore[arg-type]
        details = convert(given or {}, AttemptDetails, "attempt: details")
        if action in ("harm", "dig", "place"):  # the others are open to one who has yet to come
            self._check_connected(player)
        if details.unit:
            self._state.check_known(details.unit)
        elif any(rule.action == action and rule.is_about_units() for rule in self._rules.in_force()):
            raise HardpointError(f"a rule on `{action}` depends on the unit, so give `unit` in the details.")
        return self._rules.allows(player, action, details)

    def _check_connected(self, player: str) -> None:
        if player not in (connected := self._state.people.connected):
            raise HardpointError(f"there is no player '{player}'. {suggest(player, connected)}")
