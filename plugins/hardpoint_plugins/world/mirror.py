"""The simpler way to write a source that takes no orders: a `Feed`, whose calls on a `Mirror` become facts."""

from typing import Protocol

from hardpoint_plugins.world import facts
from hardpoint_plugins.world.records import Fate, Position, Scenario, UnitSpec
from hardpoint_plugins.world.source import Source, Tell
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

    def __init__(self, scenario: Scenario, tell: Tell) -> None:
        self.players: dict[str, str | None] = {spec.name: spec.player for spec in scenario.units}
        """For each of the feed's units, the player that it has there."""
        self._projection = scenario.projection
        self._tell = tell

    @property
    def projection(self) -> str | None:
        """The map's PROJ string. A feed may set it once it knows."""
        return self._projection

    @projection.setter
    def projection(self, projection: str | None) -> None:
        self._projection = projection
        self._tell(facts.Mapped(projection))

    def add(self, spec: UnitSpec) -> None:
        """It takes the place of any unit of that name. In a full world, it is left out."""
        self.players[spec.name] = spec.player
        self._tell(facts.Appeared(spec))

    def move(self, name: str, position: Position, velocity: Position, heading: float, at: float, coast: float) -> None:
        """Where a unit was `at` a time on the host's clock.

        It flies on for `coast` seconds. If no news has come by then, it is at rest where it was last reported.
        """
        self._tell(facts.Moved(name, position, velocity, heading, at, coast))

    def halt(self) -> None:
        """Bring every unit to rest where it was last reported."""
        self._tell(facts.Halted())

    def seat(self, name: str, player: str | None) -> None:
        """Who is in a unit."""
        if name in self.players:
            self.players[name] = player
            self._tell(facts.Seated(name, player))

    def remove(self, name: str, reason: Fate) -> None:
        self.players.pop(name, None)
        self._tell(facts.Gone(name, reason))

    def new_round(self) -> None:
        """Remove the feed's units, and with them every designation, mark and scan."""
        self.players.clear()
        self._tell(facts.RoundBegan())

    def set_terrain(self, terrain: Terrain) -> None:
        """Unless the mission names its own."""
        self._tell(facts.Ground(terrain))

    def end(self) -> None:
        """There is no more. A run ends with this frame."""
        self._tell(facts.Ended())


class FeedSource(Source):
    def __init__(self, feed: Feed) -> None:
        self.scenario = feed.scenario
        self._feed = feed
        self._mirror = Mirror(self.scenario, lambda fact: self._tell(fact))

    def advance(self, tell: Tell) -> None:
        self._tell = tell
        self._feed.advance(self._mirror)
