"""The world as a checkpoint holds it. Putting it back raises no event, since the mods have heard of it all."""

import operator
from collections.abc import Callable
from typing import Any

import msgspec

from hardpoint_plugins.world.body import AT_REST, Body
from hardpoint_plugins.world.groups import SavedGroup
from hardpoint_plugins.world.people import Person
from hardpoint_plugins.world.records import Bullseye, Position, Side, UnitSpec, Waypoint, Zone
from hardpoint_plugins.world.state import Flag, Remains, State

_FIELDS = (
    "origin", "velocity", "_destination", "heading", "departed", "arrives", "lifts_off", "_lap_began", "_speed", "life",
    "_route", "waypoints_reached", "follows", "player", "_loop", "grounded", "aloft", "in_air", "flight_is_reported",
    "was_reported", "emitting", "from_game", "player_from_game",
)  # fmt: skip
"""Those of a body that change, in the order that they are stored. Its times hold, since the host's clock goes on."""
_Condition = tuple[
    Position, Position, Position, float, float, float, float, float, float, float,
    tuple[Waypoint, ...], int, str | None, str | None, bool, bool, bool, bool, bool,
    bool, bool, bool, bool,
]  # fmt: skip
_condition_of = operator.attrgetter(*_FIELDS)


class _Roster(msgspec.Struct):
    """All that stays the same while units only move."""

    own: tuple[UnitSpec, ...]
    live: list[UnitSpec]
    waiting: dict[str, UnitSpec]
    seats: dict[str, UnitSpec]
    late: dict[str, UnitSpec]
    coming: dict[str, UnitSpec]
    dead: dict[str, Remains]
    groups: list[SavedGroup]
    zones: list[Zone]


class SavedWorld(msgspec.Struct):
    roster: bytes
    conditions: list[_Condition]
    going: list[str]
    flags: dict[str, Flag]
    player_ids: dict[str, str]
    last_sides: dict[str, Side]
    bullseyes: tuple[Bullseye, ...]
    projection: str | None
    ahead: float = 0
    """The time that the simulation has skipped."""
    facts: Any = None
    """For a journal, which cannot ask the source again."""
    connected: dict[str, Person] = {}
    given_sides: dict[str, Side] = {}


class Saver:
    def __init__(self, state: State, own: tuple[UnitSpec, ...], expect: Callable[[UnitSpec], None]) -> None:
        """`own` are the units of `mission.toml`. `expect` has the simulation bring one in at its time."""
        self._state, self._own, self._expect = state, own, expect
        self._roster, self._revision = b"", -1

    def take(self) -> SavedWorld:
        state, awaited, people = self._state, self._state.awaited, self._state.people
        if self._revision != state.revision():
            roster = _Roster(
                self._own, [body.spec for body in state.bodies.values()], state.waiting, state.seats, awaited.late,
                awaited.coming, state.dead(), state.groups.saved(), state.zones.of_the_round(),
            )  # fmt: skip
            self._roster, self._revision = msgspec.msgpack.encode(roster), state.revision()
        return SavedWorld(
            self._roster, list(map(_condition_of, state.bodies.values())), [*awaited.going], state.flags,
            dict(people.ids), dict(people.last_sides), state.bullseyes, state.projection,
            connected=people.connected, given_sides=dict(people.given_sides),
        )  # fmt: skip

    def put_back(self, saved: SavedWorld) -> None:
        """A unit that the admin has since edited in `mission.toml` is as the file now has it."""
        state, roster = self._state, msgspec.msgpack.decode(saved.roster, type=_Roster)
        edited = {spec.name for spec in set(roster.own) ^ set(self._own)}
        state.zones.stop_watching()
        for body in [body for body in state.bodies.values() if body.name not in edited]:
            state.population.remove(body)
        state.players.clear()
        state.groups.put_back(roster.groups, {spec.name: spec for spec in (*roster.live, *roster.waiting.values())})
        for body in state.bodies.values():
            state.groups.enlist(body.spec, live=True)
        for spec, condition in zip(roster.live, saved.conditions, strict=True):
            if spec.name not in edited:
                self._revive(state.population.add(spec), condition)
        state.population.index_again()
        self._put_back_absent(roster, edited)
        state.awaited.going.update(dict.fromkeys(saved.going))
        state.flags.clear()
        state.flags.update(saved.flags)
        self._put_back_people(saved)
        state.bullseyes, state.projection = saved.bullseyes, saved.projection
        for zone in roster.zones:
            state.zones.redraw(zone, for_this_round=True)

    def _put_back_people(self, saved: SavedWorld) -> None:
        people = self._state.people
        people.ids.update(saved.player_ids)
        people.last_sides.update(saved.last_sides)
        people.given_sides.update(saved.given_sides)
        people.connected = dict(saved.connected)
        for player, body in self._state.players.items():
            people.connected.setdefault(player, Person(body.side, body.player_from_game))
        people.changes += 1

    def _revive(self, body: Body, condition: tuple[Any, ...]) -> None:
        for name, value in zip(_FIELDS, condition, strict=True):
            setattr(body, name, AT_REST if name == "velocity" and value == AT_REST else value)
        if body.player is not None:
            self._state.players[body.player] = body

    def _put_back_absent(self, roster: _Roster, edited: set[str]) -> None:
        state, awaited = self._state, self._state.awaited
        own = [spec for spec in state.waiting.values() if spec.name in edited]
        state.seats, state.waiting, awaited.late = roster.seats, roster.late.copy(), roster.late
        awaited.clear()
        awaited.coming.update(roster.coming)
        state.put_back_dead({name: remains for name, remains in roster.dead.items() if name not in edited})
        for spec in [*own, *(spec for name, spec in roster.waiting.items() if name not in {*edited, *roster.late})]:
            self._expect(spec)
        for name in edited - {spec.name for spec in self._own}:
            state.groups.drop(name)
