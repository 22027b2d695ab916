"""The answers that `dcs/api/answers.lua` keeps, and the revisions that tell it when to drop them."""

import math

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.scripting.ai.order_book import OrderBook
from hardpoint_plugins.dcs.scripting.spawns import Spawns
from hardpoint_plugins.world import World, WorldAccess, Zone

WAITING = -1.0


class KeptAnswers:
    def __init__(self, hp: PluginHandle, access: WorldAccess, book: OrderBook, spawns: Spawns) -> None:
        self._world: World = hp.use("world")
        self._revision, self._fine_revision = access.revision, access.fine_revision
        self._book = book
        self._spawns = spawns

    def revision(self) -> int:
        """While it stays the same, so do the next five answers."""
        return self._revision() + self._spawns.changes

    def life(self, name: str) -> float:
        """Above 0 for a live unit, -1 for one that is yet to come, and otherwise 0."""
        if self._spawns.is_coming(name):
            return WAITING
        unit = self._world.unit(name)
        return max(unit.life, 1e-9) if unit else WAITING if self._world.is_waiting(name) else 0

    def in_air(self, name: str) -> bool:
        """False unless it is live."""
        unit = self._world.unit(name)
        return unit is not None and unit.in_air

    def player_in(self, name: str) -> str | None:
        """Who is in a live unit."""
        unit = self._world.unit(name)
        return unit.player if unit else None

    def zone(self, name: str) -> Zone | None:
        """One that follows a unit is right only for this instant."""
        return self._world.zone(name)

    def live_members(self, group: str) -> tuple[str, ...]:
        """The names of a group's live units."""
        found = self._book.group(group)
        return tuple(filter(self._world.spawned_as, found.units)) if found and found.active else ()

    def fine_revision(self) -> int:
        """While it stays the same, so do `revision`, the flags, `progress`, and the `pose` of a unit that is still."""
        return self._fine_revision() + self._spawns.changes + self._book.changes

    def progress(self, group: str) -> tuple[int, int]:
        """Its route's id, and the last point of that route which it has reached."""
        orders = self._book.of(group)
        return orders.route_id, orders.reached

    def pose(self, name: str) -> list[float] | None:
        """A live unit's position, velocity and heading in radians, as seven numbers."""
        unit = self._world.unit(name)
        if unit is None:
            return None
        at, going = unit.position, unit.velocity
        return [at.x, at.y, at.z, going.x, going.y, going.z, math.radians(unit.heading)]
