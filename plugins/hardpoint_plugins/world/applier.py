"""The one place where facts change the world, and where the world's events are raised."""

import itertools
import math
from collections.abc import Callable
from typing import Any

from msgspec.structs import astuple, replace

from hardpoint import PluginHandle
from hardpoint_plugins.world import events, facts
from hardpoint_plugins.world.body import AIRCRAFT, AT_REST, Body
from hardpoint_plugins.world.facts import Fact
from hardpoint_plugins.world.flight import place_of, seems_in_air
from hardpoint_plugins.world.records import Blame, Fate, Position, UnitSpec, Weapon
from hardpoint_plugins.world.seating import Seating
from hardpoint_plugins.world.state import MAX_UNITS, MOST_REMEMBERED, Flag, Remains, Shot, State

_NOBODY = Blame()


class Applier:
    """There is one for the simulation, and one for the recording or the live game."""

    def __init__(self, hp: PluginHandle, state: State, own_terrain: bool, from_game: bool) -> None:
        self._from_game = from_game
        self._awaited = state.awaited
        self._hp = hp
        self._state = state
        self._people = state.people
        self._population = state.population
        self._bodies = state.bodies
        self._keep = state.rollback.keep
        self._own_terrain = own_terrain
        self._seating = Seating(hp, state, from_game, self._remove)
        self._rounds = itertools.count(2)
        self._about_a_unit: dict[type, Callable[[Any, Body], None]] = {
            facts.Placed: self._placed,
            facts.Routed: self._routed,
            facts.Steered: self._steered,
            facts.Skipped: self._skipped,
            facts.Seated: self._seating.seated,
            facts.TookOff: self._flew,
            facts.Landed: self._flew,
            facts.Emitting: self._emitting,
            facts.Hit: self._hit,
            facts.Healed: self._healed,
            facts.Gone: self._gone,
        }

    def apply(self, fact: Fact) -> None:
        if type(fact) is facts.Moved:
            self.move(fact)
            return
        if isinstance(fact, facts.UnitFact):
            body = self._bodies.get(fact.unit)
            if body and body.from_game == self._from_game:
                if not self._from_game:  # what a game reports is no start's doing
                    self._keep(body)
                self._about_a_unit[type(fact)](fact, body)
            elif isinstance(fact, facts.Gone) and not body:
                self._never_comes(fact.unit)
            return
        state = self._state
        match fact:
            case facts.Expected(spec):
                self._expect(spec)
            case facts.Appeared():
                self._appeared(fact)
            case facts.Joined(player, unit):
                self._seating.seat(player, self._bodies[unit])
            case facts.Left(player):
                self._seating.leave(player)
                self._people.change(player, side=self._people.given_sides.get(player, "neutral"))
            case facts.Connected():
                self._seating.connected(fact)
            case facts.Disconnected(player):
                self._seating.disconnected(player)
            case facts.Sided(player, side):
                self._seating.sided(player, side)
            case facts.Forbidden(player, action, mod):
                self._hp.emit(events.ActionRefused(player, action, mod))
                self._hp.hooks.hear_fact(fact=fact)
            case facts.Halted():
                self._halted()
            case facts.Fired() | facts.WeaponMoved() | facts.WeaponGone():
                self._weapon(fact)
            case facts.Identified(player, id):
                self._people.identify(player, id)
            case facts.Ground(terrain):
                if not self._own_terrain:
                    self._population.change_terrain(terrain)
                    self._hp.hooks.use_terrain(terrain=terrain)
            case facts.Zoned(zone):
                state.zones.redraw(zone, for_this_round=self._from_game)
            case facts.Mapped(projection):
                state.projection = projection
                self._hp.hooks.hear_fact(fact=fact)
            case facts.Bullseyes(bullseyes):
                state.bullseyes = bullseyes
            case facts.Flagged(flag, value):
                self._flagged(flag, value)
            case facts.Refused(mod, call, unit, reason):
                if unit and call in ("remove", "destroy"):
                    self._awaited.went(unit)
                for name in self._awaited.late if call == "activate" else [unit] if unit and call == "spawn" else ():
                    self._awaited.came(name)
                self._hp.emit(events.OrderFailed(mod, call, unit, reason))
            case facts.RoundBegan():
                self._round_began()
                self._hp.hooks.hear_fact(fact=fact)
            case facts.Ended():
                self._hp.emit(events.WorldEnded())
                self._hp.admin.stop()
            case _:
                self._hp.hooks.hear_fact(fact=fact)

    def move(self, fact: facts.Moved) -> None:
        """Nearly every fact is a move, so it has a short way of its own."""
        body, population = self._bodies.get(fact.unit), self._population
        if body is None or body.from_game != self._from_game:
            return
        if not self._from_game:
            self._keep(body)
        body.coast(fact.position, fact.velocity, fact.heading, fact.at, fact.coast)
        if body.arrives <= population.now:
            body.arrive()
        if body.follows:
            population.step_off(body)
        population.changed_course(body)
        if not body.flight_is_reported and body.kind in AIRCRAFT:
            self._judge_flight(fact, body)

    def place(self, spec: UnitSpec) -> None:
        """A unit that the mission starts with, which raises no `unit_spawned`."""
        self._seating.seat(spec.player, self._add(spec))

    def _expect(self, spec: UnitSpec) -> None:
        state = self._state
        if self._from_game:
            self._awaited.late[spec.name] = spec
            self._awaited.came(spec.name)
        self._keep(expected := state.seats if spec.seat and not spec.player else state.waiting)
        expected[spec.name] = spec
        self._population.status_changes += 1
        state.groups.enlist(spec, live=False)

    def _add(self, spec: UnitSpec) -> Body:
        state = self._state
        if spec.seat:
            self._keep(state.seats)
            state.seats[spec.name] = spec
        if spec.name in state.waiting:
            self._keep(state.waiting)
            del state.waiting[spec.name]
        body = self._population.add(spec)
        body.from_game = self._from_game
        state.groups.enlist(spec, live=True)
        return body

    def _appeared(self, fact: facts.Appeared) -> None:
        spec, in_air, life, found = astuple(fact)
        if before := self._bodies.get(spec.name):
            self._remove(before, "removed")
        if len(self._bodies) < MAX_UNITS:
            body = self._add(spec)
            if self._from_game:
                self._awaited.late.pop(spec.name, None)
                self._awaited.came(spec.name)
            body.life = life
            if in_air is not None:
                body.in_air, body.flight_is_reported = in_air, True
            self._hp.emit(events.UnitSpawned(body.name, body.side, body.kind, body.type, body.origin))
            self._seating.seat(spec.player, body, found)

    def _judge_flight(self, fact: facts.Moved, body: Body) -> None:
        in_air = seems_in_air(body, fact.position, math.hypot(fact.velocity.x, fact.velocity.z))
        if not body.was_reported:  # only now is its speed known
            body.in_air, body.was_reported = in_air, True
            self._population.changed_status(body)
        if in_air != body.in_air:
            self._set_in_air(body, in_air, None)

    def _halted(self) -> None:
        for body in self._bodies.values():
            if body.from_game and body.velocity is not AT_REST:
                body.arrive()
                self._population.changed_course(body)
        for key, (weapon, at) in self._state.shots.items():
            if key[0]:
                self._state.shots[key] = Shot(replace(weapon, velocity=AT_REST), at)

    def _placed(self, fact: facts.Placed, body: Body) -> None:
        body.place(fact.position, self._population.now)
        body.heading = body.heading if fact.heading is None else fact.heading % 360
        self._changed_course(body)

    def _routed(self, fact: facts.Routed, body: Body) -> None:
        body.follow(fact.waypoints, fact.loop, self._population.now)
        self._changed_course(body)

    def _steered(self, fact: facts.Steered, body: Body) -> None:
        body.drift(fact.position, fact.velocity, fact.heading, self._population.now)
        self._changed_course(body)

    def _skipped(self, fact: facts.Skipped, body: Body) -> None:
        body.skip(fact.seconds, self._population.now)
        self._population.changed_course(body)

    def _changed_course(self, body: Body) -> None:
        if body.follows:
            self._population.step_off(body)
        self._population.changed_course(body)

    def _flew(self, fact: facts.TookOff | facts.Landed, body: Body) -> None:
        body.flight_is_reported = True
        if fact.found:
            body.in_air = isinstance(fact, facts.TookOff)
            self._population.changed_status(body)
        else:
            self._set_in_air(body, isinstance(fact, facts.TookOff), fact.place)

    def _set_in_air(self, body: Body, in_air: bool, place: str | None) -> None:
        if body.in_air != in_air:
            body.in_air = in_air
            self._population.changed_status(body)
            event = events.UnitTookOff if in_air else events.UnitLanded
            self._hp.emit(event(body.name, body.player, place or place_of(body, self._state)))

    def _emitting(self, fact: facts.Emitting, body: Body) -> None:
        body.emitting = fact.on
        self._population.changed_status(body)

    def _hit(self, fact: facts.Hit, body: Body) -> None:
        body.life = fact.life
        self._population.changed_status(body)
        blame = self._state.filled_in(Blame(fact.by, fact.weapon, fact.by_player, fact.by_side))
        self._hp.emit(events.UnitHit(body.name, fact.life, blame.by, blame.by_player, blame.weapon, blame.by_side))

    def _healed(self, fact: facts.Healed, body: Body) -> None:
        body.life = fact.life
        self._population.changed_status(body)

    def _gone(self, fact: facts.Gone, body: Body) -> None:
        self._awaited.went(body.name)
        self._remove(body, fact.reason, Blame(fact.by, fact.weapon, fact.by_player, fact.by_side))

    def _never_comes(self, name: str) -> None:
        state = self._state
        self._awaited.late.pop(name, None)
        self._awaited.went(name)
        if spec := state.waiting.get(name) or state.seats.get(name):
            x, z = spec.position.x, spec.position.z
            place = Position(x, self._population.terrain.height(x, z), z)
            state.bury(name, Remains(place, None, spec.group or name, "removed", spec.side))
            self._keep(state.waiting, state.seats)
            state.waiting.pop(name, None)
            state.seats.pop(name, None)
            self._population.status_changes += 1
            state.groups.lose(name, may_return=False)

    def _remove(self, body: Body, reason: Fate, blame: Blame = _NOBODY) -> None:
        state, name, position = self._state, body.name, body.position(self._population.now)
        self._population.remove(body)
        state.bury(name, Remains(position, body.player, body.group, reason, body.side))
        is_alone = body.group == name and len(state.groups.by_name[name].members) == 1
        was_last = state.groups.lose(name, may_return=name in state.seats)
        blame = state.filled_in(blame)
        blamed = blame.by, blame.by_player, blame.weapon, blame.by_side
        self._hp.emit(
            events.UnitDestroyed(name, body.side, body.kind, body.type, position, reason, body.player, *blamed)
        )
        state.zones.tell_of_leaving(body)
        if body.player and reason == "destroyed":
            self._people.change(body.player, has_died=True)
        self._seating.unseat(body)
        if was_last and reason == "destroyed" and not is_alone:
            self._hp.emit(events.GroupDestroyed(body.group, body.side))

    def _weapon(self, fact: facts.Fired | facts.WeaponMoved | facts.WeaponGone) -> None:
        state, key, now = self._state, (self._from_game, fact.key), self._population.now
        self._keep(state, shots := state.shots)
        if isinstance(fact, facts.WeaponGone):
            shots.pop(key, None)
        elif isinstance(fact, facts.Fired):
            state.shots_fired = id = state.shots_fired + 1
            shots.pop(key, None)
            side = self._bodies[fact.by].side if fact.by in self._bodies else None
            shots[key] = Shot(Weapon(id, fact.weapon, fact.by, fact.position, fact.velocity, side, fact.target), now)
            if len(shots) > MOST_REMEMBERED:
                del shots[next(iter(shots))]
            self._hp.emit(events.WeaponFired(id, fact.weapon, fact.by, state.player_of(fact.by), fact.target))
        elif key in shots:
            shots[key] = Shot(replace(shots[key].weapon, position=fact.position, velocity=fact.velocity), now)

    def _flagged(self, name: str, value: float) -> None:
        flags = self._state.flags
        before = flags.get(name, Flag(0, 0))
        if value != before.value:
            self._keep(flags)
            flags[name] = Flag(value, before.since if before.value else self._hp.now())
            self._state.flag_changes += 1
            self._hp.emit(events.FlagChanged(name, value))

    def _round_began(self) -> None:
        for body in [body for body in self._bodies.values() if body.from_game]:
            self._remove(body, "removed")
        for name in list(self._awaited.late):
            self._never_comes(name)
        self._awaited.clear()
        self._state.zones.forget_round()
        self._state.shots.clear()
        self._state.flags.clear()
        self._state.flag_changes += 1
        self._state.forget_the_dead()
        self._hp.emit(events.RoundStarted(next(self._rounds)))
