"""All that is known of the world. Only facts change it, through `applier.py`, but for what is awaited, zones and roles.

`saving.py` puts it back after a restart.
"""

from collections import OrderedDict
from typing import NamedTuple

from msgspec.structs import astuple, replace

from hardpoint import HardpointError, PluginHandle, suggest
from hardpoint_plugins.world.awaited import Awaited
from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.facts import WeaponKey
from hardpoint_plugins.world.groups import Groups
from hardpoint_plugins.world.people import People
from hardpoint_plugins.world.population import Population
from hardpoint_plugins.world.records import NO_PLAYER, Blame, Fate, Position, Scenario, Side, UnitSpec, Weapon
from hardpoint_plugins.world.rollback import Rollback
from hardpoint_plugins.world.terrain import Terrain
from hardpoint_plugins.world.water import Water
from hardpoint_plugins.world.zones import Zones

MAX_UNITS = 200_000
MAX_FLAGS = 100_000
MOST_REMEMBERED = 10_000
"""Of dead units besides the mission's own, and of weapons in flight."""


class Remains(NamedTuple):
    position: Position
    player: str | None
    group: str
    fate: Fate
    side: Side


class Flag(NamedTuple):
    value: float
    since: float
    """When it last became true, on the host's clock."""


class Shot(NamedTuple):
    weapon: Weapon
    at: float
    """When it was at that position."""


class State:
    def __init__(self, hp: PluginHandle, scenario: Scenario, terrain: Terrain) -> None:
        self.rollback = Rollback(hp)
        self.population = Population(terrain, self.rollback)
        self.rollback.afterwards.append(self.population.index_again)
        self.bodies = self.population.bodies
        self.groups = Groups(self.rollback, scenario.units)
        self.zones = Zones(hp, self.population, self.rollback, scenario.zones)
        self.places = scenario.places
        self.bullseyes = scenario.bullseyes
        self.water = Water(hp.warn, scenario.places)
        self.projection = scenario.projection or terrain.projection
        self.players: dict[str, Body] = {}
        self.people = People(hp, self.rollback)
        self.seats: dict[str, UnitSpec] = {}
        self.waiting: dict[str, UnitSpec] = {}
        self.awaited = Awaited(self.rollback)
        self.shots: dict[tuple[bool, WeaponKey], Shot] = {}
        """By whether a recording or a game fired it, and that source's key."""
        self.shots_fired = 0
        self.flags: dict[str, Flag] = {}
        self.flag_changes = 0
        self._own_names = {spec.name for spec in scenario.units}
        self._own_dead: dict[str, Remains] = {}
        self._other_dead: OrderedDict[str, Remains] = OrderedDict()

    def remains(self, name: str) -> Remains | None:
        return self._own_dead.get(name) or self._other_dead.get(name)

    def bury(self, name: str, remains: Remains) -> None:
        dead = self._own_dead if name in self._own_names else self._other_dead
        self.rollback.keep(dead)
        dead.pop(name, None)
        dead[name] = remains
        if len(self._other_dead) > MOST_REMEMBERED:
            self._other_dead.popitem(last=False)

    def dead(self) -> dict[str, Remains]:
        return self._own_dead | self._other_dead

    def put_back_dead(self, dead: dict[str, Remains]) -> None:
        self._own_dead.clear()
        self._other_dead.clear()
        for name, remains in dead.items():
            self.bury(name, remains)

    def forget_the_dead(self) -> None:
        self._own_dead.clear()
        self._other_dead.clear()
        self.groups.forget_finished()

    def will_be_live(self, name: str) -> bool:
        """Once the game has done as it was told."""
        return name in self.awaited.coming or (name in self.bodies and name not in self.awaited.going)

    def is_present(self, name: str) -> bool:
        return self.will_be_live(name) or name in self.waiting or name in self.seats

    def player_of(self, name: str | None) -> str | None:
        """Who is in a unit, or was in it when it died."""
        if name in self.bodies:
            return self.bodies[name].player
        remains = self.remains(name) if name else None
        return remains.player if remains else None

    def filled_in(self, blame: Blame) -> Blame:
        """With the player and the side that follow from its unit."""
        by, weapon, player, side = astuple(blame)
        return Blame(
            by, weapon, None if player == NO_PLAYER else player or self.player_of(by), side or self._side_of(by, player)
        )

    def _side_of(self, unit: str | None, player: str | None) -> Side | None:
        if unit and (found := self.bodies.get(unit) or self.remains(unit)):
            return found.side
        return self.people.last_sides.get(player) if player else None

    def is_known(self, name: str) -> bool:
        """A unit that is dead, or yet to come, is known."""
        known = self.bodies, self.waiting, self.seats, self.awaited.coming, self.awaited.going
        return any(name in names for names in known) or bool(self.remains(name))

    def no_such_unit(self, name: str) -> str:
        return f"there is no unit '{name}'. {suggest(name, {*self.bodies, *self.waiting})}"

    def check_known(self, name: str) -> None:
        if not self.is_known(name):
            raise HardpointError(self.no_such_unit(name))

    def revision(self) -> int:
        return self.population.revision() + self.zones.changes + self.awaited.changes

    def fine_revision(self) -> int:
        return self.revision() + self.population.course_changes + self.flag_changes

    def weapons(self, simulated_only: bool = False) -> tuple[Weapon, ...]:
        now, flying = self.population.now, []
        for weapon, at in (shot for (from_game, _), shot in self.shots.items() if not (from_game and simulated_only)):
            here, going, dt = weapon.position, weapon.velocity, now - at
            position = Position(here.x + going.x * dt, here.y + going.y * dt, here.z + going.z * dt)
            flying.append(replace(weapon, position=position))
        return tuple(flying)
