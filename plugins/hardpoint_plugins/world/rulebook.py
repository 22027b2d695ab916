"""The rules that mods hold, which of them are in force, and the simulation's use of them."""

import itertools
from functools import partial

from hardpoint import Handle, HardpointError, Holdings, PluginHandle
from hardpoint_plugins.world import facts
from hardpoint_plugins.world.dispatcher import Dispatcher
from hardpoint_plugins.world.records import Action, Blame
from hardpoint_plugins.world.rules import AttemptDetails, AttemptedAction, Rule, RuleOptions, check_options, feature
from hardpoint_plugins.world.state import State

MOST_RULES = 1000
"""For each mod."""


class Rulebook:
    def __init__(self, hp: PluginHandle, state: State, orders: Dispatcher) -> None:
        self._hp = hp
        self._state = state
        self._orders = orders
        self._held: Holdings[int, Rule] = hp.holdings("rules", self._count_change)
        self._keys = itertools.count()
        self._changes = 0
        self._in_force: tuple[Rule, ...] = ()
        self._settled_for: object = None
        self._refused: dict[int, str | None] = {}
        """The rules that are not in force, each with its problem, unless it only lacks permission."""
        self._mods_know_of: set[int] = set()
        self._told: set[tuple[str, int]] = set()
        self._told_in_second = -1

    def add(self, action: Action, options: RuleOptions) -> Handle:
        check_options(action, options)
        self._state.people.check_role(options.unless.role)
        if options.zone:
            self._state.zones.known(options.zone)
            if self._follows_a_unit(options.zone):
                raise HardpointError(f"the zone '{options.zone}' follows a unit, but a rule's zone must stay still.")
        if self._held.count_for_caller() >= MOST_RULES:
            raise HardpointError(f"a mod may have {MOST_RULES:,} rules; cancel one, or list several players in one.")
        self._orders.note_use("forbid")
        key = next(self._keys)
        self._held.put(key, Rule(key, self._hp.caller() or self._hp.id, action, options))
        return Handle(partial(self._held.remove, key))

    def in_force(self) -> tuple[Rule, ...]:
        """Oldest first. It is the same object for as long as nothing changes."""
        orders = self._orders
        now = self._changes, self._state.zones.changes, orders.permissions, orders.game_accepts
        if now != self._settled_for:
            self._settled_for, self._refused = now, {}
            self._in_force = tuple(filter(None, map(self._as_in_force, self._held.values())))
        return self._in_force

    def tell_of_refusals(self) -> None:
        """On each tick. A sender must not be the one to cause it, since a replay has no senders."""
        if not self._changes:  # there has never been a rule
            return
        self.in_force()
        if self._refused.keys() != self._mods_know_of:
            news, self._mods_know_of = sorted(self._refused.keys() - self._mods_know_of), set(self._refused)
            for key in news:
                with self._orders.on_behalf_of(self._held[key].mod):
                    self._orders.refuse("forbid", None, self._refused[key])

    def allows(self, player: str, action: Action, details: AttemptDetails | None = None) -> bool:
        """If not, the refusal is told, as a game would: once a second for each player and rule."""
        if not (rules := [rule for rule in self.in_force() if rule.action == action]):
            return True
        attempt = self._attempt(player, action, details or AttemptDetails())
        rule = next((rule for rule in rules if rule.refuses(attempt, self._state.people)), None)
        if rule is None:
            return True
        if (second := int(self._hp.now())) != self._told_in_second:
            self._told_in_second, self._told = second, set()
        if (player, rule.key) not in self._told:
            self._told.add((player, rule.key))
            self._orders.tell(facts.Forbidden(player, action, rule.mod, rule.options.message))
        return False

    def allows_harm(self, unit: str, blame: Blame) -> bool:
        """Harm that is blamed on a player is that player's action, whoever orders it."""
        player = self._state.filled_in(blame).by_player
        return not (player and unit in self._state.bodies) or self.allows(player, "harm", AttemptDetails(unit=unit))

    def _attempt(self, player: str, action: Action, details: AttemptDetails) -> AttemptedAction:
        state, now = self._state, self._state.population.now
        side = state.people.side_of(player) or state.people.last_sides.get(player, "neutral")
        body = state.bodies.get(details.unit) if details.unit else state.players.get(player)
        spec = body.spec if body else state.seats.get(details.unit or "")
        at = details.position or (body.position(now) if body else spec.position if spec else None)
        if not (details.unit and spec):
            return AttemptedAction(player, side, at)
        if action == "seat":
            side = spec.side if spec.seat else state.people.given_sides.get(player, spec.side)
        return AttemptedAction(player, side, at, spec.name, spec.group or spec.name, spec.side)

    def _as_in_force(self, rule: Rule) -> Rule | None:
        with self._orders.on_behalf_of(rule.mod):
            problem = self._problem_with(rule)
            if problem is None and self._orders.can("forbid"):
                return rule._replace(zone=self._state.zones.get(rule.options.zone or ""))
        self._refused[rule.key] = problem
        return None

    def _problem_with(self, rule: Rule) -> str | None:
        zone = rule.options.zone
        if not self._orders.game_can(feature(rule.action)):
            return f"this game cannot apply a rule on `{rule.action}`"
        if zone and not self._orders.game_can(feature("zone")):
            return "this game cannot apply a rule with a `zone`"
        if zone and (self._state.zones.get(zone) is None or self._follows_a_unit(zone)):
            return f"the rule's zone '{zone}' has gone, or now follows a unit"
        return None

    def _follows_a_unit(self, zone: str) -> bool:
        return bool((found := self._state.zones.get(zone)) and found.follows)

    def _count_change(self, *change: object) -> None:
        self._changes += 1
