"""The applier's part for players: their coming and going, their sides, and the units that they are in."""

from collections.abc import Callable

from msgspec.structs import replace

from hardpoint import PluginHandle
from hardpoint_plugins.world import events, facts
from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.people import Person
from hardpoint_plugins.world.records import Cause, Fate, Side
from hardpoint_plugins.world.state import State


class Seating:
    def __init__(self, hp: PluginHandle, state: State, from_game: bool, remove: Callable[[Body, Fate], None]) -> None:
        self._hp = hp
        self._state = state
        self._people = state.people
        self._population = state.population
        self._keep = state.rollback.keep
        self._from_game = from_game
        self._remove = remove

    def seat(self, player: str | None, body: Body, found: bool = False) -> None:
        if player is None:
            return
        people, person = self._people, self._people.connected.get(player)
        cause: Cause = "found" if found else "respawned" if person and person.has_died else "seated"
        self.leave(player)
        self._keep(body, self._state.players)
        if body.spec.seat:
            people.give_side(player, None)
        self._put_on_side(body, people.given_sides.get(player, body.side))
        people.note_seat(player, body.side, self._from_game)
        body.player, body.player_from_game, self._state.players[player] = player, self._from_game, body
        self._population.changed_status(body)
        self._hp.emit(events.PlayerJoined(player, body.name, body.side, cause))

    def seated(self, fact: facts.Seated, body: Body) -> None:
        if body.player != fact.player:
            self.unseat(body)
            self.seat(fact.player, body, fact.found)

    def leave(self, player: str) -> None:
        body = self._state.players.get(player)
        if body and body.spec.seat:
            self._remove(body, "vacated")
        elif body:
            self.unseat(body)

    def unseat(self, body: Body) -> None:
        if body.player is not None:
            self._keep(body, self._state.players)
            self._hp.emit(events.PlayerLeft(body.player, body.name, body.side))
            del self._state.players[body.player]
            if self._people.connected[body.player].only_seated:
                self._people.disconnect(body.player)
            body.player, body.player_from_game = None, False
            self._population.changed_status(body)

    def connected(self, fact: facts.Connected) -> None:
        people, player = self._people, fact.player
        side = people.given_sides.get(player) or fact.side or "neutral"
        before = people.connected.get(player)
        if before and (before.has_left or people.ids.get(player, fact.id) != fact.id):
            self.leave(player)
            people.disconnect(player)
        person = people.connected.get(player) or Person(side, self._from_game)
        people.identify(player, fact.id)
        people.connect(player, replace(person, side=side, roles=fact.roles, aboard=fact.aboard, only_seated=False))

    def disconnected(self, player: str) -> None:
        if self._from_game and player in self._state.players:
            self._people.change(player, has_left=True, only_seated=True)
        else:
            self.leave(player)
            self._people.disconnect(player)

    def sided(self, player: str, side: Side) -> None:
        self._people.give_side(player, side)
        if body := self._state.players.get(player):
            self._put_on_side(body, side)
            self._people.note_seat(player, side, self._from_game)
        self._people.change(player, side=side)

    def _put_on_side(self, body: Body, side: Side) -> None:
        if side != body.side:
            self._keep(body)
            body.side, body.spec = side, replace(body.spec, side=side)
            self._state.groups.follow_leader(body.spec)
            self._population.changed_status(body)
