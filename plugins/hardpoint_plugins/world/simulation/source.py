"""Carries out every order within the call, by telling the world the facts that follow from it."""

import math
from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import astuple

from hardpoint import Handle, HardpointError, PluginHandle
from hardpoint_plugins.world import facts, orders
from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.records import Blame, UnitSpec
from hardpoint_plugins.world.rules import ALL_FEATURES
from hardpoint_plugins.world.simulation import blast
from hardpoint_plugins.world.source import Source, Tell
from hardpoint_plugins.world.state import MAX_UNITS, State


def is_there_at(spec: UnitSpec, time: float) -> bool:
    return not (spec.seat and not spec.player) and not spec.late and spec.start_time <= time


class SimulatedSource(Source):
    accepts = (*orders.CALLS, "set_side", *ALL_FEATURES)
    tells = (
        "unit_spawned", "unit_destroyed", "unit_hit", "weapon_fired", "unit_took_off", "unit_landed", "group_destroyed",
        "zone_entered", "zone_left", "player_joined", "player_left", "flag_changed", "player_connected",
        "player_disconnected", "side_changed", "action_refused",
    )  # fmt: skip

    def __init__(self, hp: PluginHandle, state: State, tell: Tell) -> None:
        self._hp = hp
        self._state = state
        self.tell = tell
        self.ahead = 0.0
        """All the time that has been skipped."""
        self.allows_harm: Callable[[str, Blame], bool] = lambda unit, blame: True
        self.after_explosion: list[Callable[[orders.Explode], None]] = []
        """For what a blast harms besides units."""
        self.blast_shields: list[Callable[[str], bool]] = []
        """Each says whether a group is safe from blasts."""
        self._starts: dict[str, Handle] = {}

    def advance(self, tell: Tell) -> None:
        population = self._state.population
        if population.changed_flight:
            changed, population.changed_flight = population.changed_flight, {}
            for body in changed:
                if body.aloft != body.in_air and not body.from_game and population.bodies.get(body.name) is body:
                    tell(facts.TookOff(body.name) if body.aloft else facts.Landed(body.name))

    def take(self, order: orders.Order, mod: str) -> None:
        tell = self.tell
        match order:
            case orders.Spawn(spec):
                self._spawn(spec)
            case orders.Activate(group):
                waiting = self._state.waiting
                self.wake([waiting[unit] for unit in self._state.groups.by_name[group].members if unit in waiting])
            case orders.Move(unit, position, heading):
                tell(facts.Placed(unit, position, heading))
            case orders.Route(unit, waypoints, loop):
                tell(facts.Routed(unit, waypoints, loop))
            case orders.Steer(unit, position, velocity, heading):
                tell(facts.Steered(unit, position, velocity, heading))
            case orders.Remove(unit):
                tell(facts.Gone(unit, "removed"))
            case orders.Destroy(unit, blame):
                tell(facts.Gone(unit, "destroyed", *astuple(blame)))
            case orders.Damage(unit, share, blame):
                self._damage(self._state.bodies[unit], share, blame)
            case orders.Heal(unit, share):
                tell(facts.Healed(unit, min(1.0, round(self._state.bodies[unit].life + share, 9))))
            case orders.Leave(player):
                tell(facts.Left(player))
            case orders.Kick(player):
                tell(facts.Disconnected(player))
            case orders.SetEmission(unit, on):
                tell(facts.Emitting(unit, on))
            case orders.SetFlag(flag, value):
                tell(facts.Flagged(flag, value))
            case orders.Explode():
                for body, share in self.caught_in(order):
                    if not body.from_game:
                        self._damage(body, share, order.blame)
                for tell_of in self.after_explosion:
                    tell_of(order)
        self.advance(tell)

    def expect(self, spec: UnitSpec) -> None:
        self.tell(facts.Expected(spec))
        if spec.name in self._state.waiting and not spec.late:
            self._hp.defer(partial(self._start_on_time, spec))

    def skip(self, seconds: float, units: Iterable[str] | None = None) -> None:
        """Put `units`, or else the whole simulation, where that much more time would have them."""
        state = self._state
        for body in [body for body in map(state.bodies.get, state.bodies if units is None else units) if body]:
            if body.route and body.arrives != math.inf:
                self.tell(facts.Skipped(body.name, seconds))
        if units is None:
            self.ahead += seconds
            for spec in [spec for spec in state.waiting.values() if not spec.late]:
                if spec.start_time <= self._time():
                    self.wake([spec])
                    self.skip(self._time() - spec.start_time, [spec.name])
                else:
                    self._start_on_time(spec)

    def wake(self, specs: Iterable[UnitSpec]) -> None:
        for spec in specs:
            if timer := self._starts.pop(spec.name, None):
                self._hp.defer(timer.cancel)
            if self._state.waiting.get(spec.name) is spec and spec.name not in self._state.awaited.late:
                self.tell(facts.Appeared(spec))

    def caught_in(self, explosion: orders.Explode) -> list[tuple[Body, float]]:
        """Each unit that it would hurt, nearest first, with the share of life that it would take."""
        population, at, power = self._state.population, explosion.position, explosion.power
        near = population.around(at, blast.REACH * blast.lethal_metres(power)) if power else ()
        ranked = sorted((body.position(population.now).distance_to(at), body.name, body) for body in near)
        ranked = [each for each in ranked if not any(shields(each[2].group) for shields in self.blast_shields)]
        shares = [(body, share) for distance, _, body in ranked if (share := blast.share_of_life(power, distance))]
        return [(body, share) for body, share in shares if self.allows_harm(body.name, explosion.blame)]

    def _time(self) -> float:
        return self._hp.now() + self.ahead

    def _start_on_time(self, spec: UnitSpec) -> None:
        if timer := self._starts.get(spec.name):
            timer.cancel()
        self._starts[spec.name] = self._hp.after(max(0, spec.start_time - self._time()), partial(self.wake, [spec]))

    def _spawn(self, spec: UnitSpec) -> None:
        state = self._state
        if len(state.bodies) + len(state.waiting) + len(state.seats) >= MAX_UNITS:
            raise HardpointError(f"the world is full at {MAX_UNITS:,} units; destroy some first.")
        if is_there_at(spec, self._time()):
            self.tell(facts.Appeared(spec))
        else:
            self.expect(spec)

    def _damage(self, body: Body, share: float, blame: Blame) -> None:
        if not share:
            return
        life = max(0.0, round(body.life - share, 9))  # so that ten tenths are the whole
        self.tell(facts.Hit(body.name, life, *astuple(blame)))
        if not life:
            self.tell(facts.Gone(body.name, "destroyed", *astuple(blame)))
