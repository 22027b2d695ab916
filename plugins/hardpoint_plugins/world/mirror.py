"""How a recording or a live game keeps the world in step with itself."""

import itertools
from typing import Protocol

from hardpoint import PluginHandle
from hardpoint_plugins.world.body import AT_REST
from hardpoint_plugins.world.population import Population
from hardpoint_plugins.world.records import Fate, Position, RoundStarted, Scenario, UnitSpec, WorldEnded
from hardpoint_plugins.world.roster import MAX_UNITS, Roster
from hardpoint_plugins.world.terrain import Terrain


class Feed(Protocol):
    """A world source that goes on after the start. Mods can read its units, but not change them."""

    @property
    def scenario(self) -> Scenario:
        """What is there at the start."""

    def advance(self, mirror: "Mirror") -> None:
        """Called as the world starts, and then first on every tick. It must not wait."""


class Mirror:
    """A feed's hold on the world. It trusts the feed to give finite numbers, and names that fit `UnitSpec`."""

    def __init__(
        self, hp: PluginHandle, population: Population, roster: Roster, projection: str | None, own_terrain: bool
    ) -> None:
        self.projection = projection
        """The map's PROJ string. A feed may set it once it knows."""
        self.players: dict[str, str | None] = {}
        """For each of the feed's units, the player that it has there."""
        self._own_terrain = own_terrain
        self._hp = hp
        self._population = population
        self._bodies = population.bodies
        self._roster = roster
        self._rounds = itertools.count(2)

    def add(self, spec: UnitSpec) -> None:
        """It takes the place of any unit of that name. In a full world, it is left out."""
        if body := self._bodies.get(spec.name):
            self._roster.remove(body, "removed")
        if len(self._bodies) < MAX_UNITS:
            self.players[spec.name] = spec.player
            self._roster.spawn(spec)

    def move(self, name: str, position: Position, velocity: Position, heading: float, at: float, coast: float) -> None:
        """Where a unit was `at` a time on the host's clock.

        It flies on for `coast` seconds. If no news has come by then, it is at rest where it was last reported.
        """
        if name in self.players:
            body = self._bodies[name]
            body.coast(position, velocity, heading, at, coast)
            if body.arrives <= self._population.now:
                body.arrive()
            self._population.changed_course(body)

    def halt(self) -> None:
        """Bring every unit to rest where it was last reported."""
        for body in map(self._bodies.__getitem__, self.players):
            if body.velocity is not AT_REST:
                body.arrive()
                self._population.changed_course(body)

    def seat(self, name: str, player: str | None) -> None:
        """Who is in a unit."""
        if name in self.players and (body := self._bodies[name]).player != player:
            self.players[name] = player
            self._roster.unseat(body)
            self._roster.seat(player, body)

    def remove(self, name: str, reason: Fate) -> None:
        if name in self.players:
            del self.players[name]
            self._roster.remove(self._bodies[name], reason)

    def new_round(self) -> None:
        """Remove the feed's units, and with them every designation, mark and scan."""
        for name in list(self.players):
            self.remove(name, "removed")
        self._roster.dead.clear()
        self._hp.emit(RoundStarted(next(self._rounds)))

    def set_terrain(self, terrain: Terrain) -> None:
        """Unless the mission names its own."""
        if not self._own_terrain:
            self._population.change_terrain(terrain)
            self._hp.hooks.use_terrain(terrain=terrain)

    def end(self) -> None:
        """There is no more. A run ends with this frame."""
        self._hp.emit(WorldEnded())
        self._hp.admin.stop()
