"""The private `_dcs_identities` service: the ids and countries of units that the editor did not place.

They are kept here so that every DCS mod gets the same answer, through reloads too.
"""

import itertools
from functools import partial

from msgspec.structs import replace

from hardpoint import PluginHandle, Record
from hardpoint_plugins.world import UnitDestroyed, World, WorldAccess

FIRST_SPARE_ID = 100_001


class Identity(Record, frozen=True):
    """What a script's table said of a unit, beyond what the world keeps."""

    name: str
    id: float | None = None
    group_id: float | None = None
    country: float | None = None
    category: str | None = None
    callsign: str | None = None
    fuel: float | None = None
    mass: float | None = None
    pylons: tuple[str, ...] = ()
    is_added: bool = True
    """False for one that was spawned with no DCS script."""


class Identities:
    def __init__(self, hp: PluginHandle, access: WorldAccess) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._is_present = access.is_present
        self._known: dict[str, Identity] = {}
        self._spare_ids = itertools.count(FIRST_SPARE_ID)
        hp.on("unit_destroyed", self._destroyed)

    def spare_id(self) -> int:
        return next(self._spare_ids)

    def add(self, units: list[Identity]) -> list[Identity]:
        """One group's. Gives them back with every id filled in."""
        group_id = units[0].group_id or self.spare_id()
        filled = [replace(unit, id=unit.id or self.spare_id(), group_id=group_id) for unit in units]
        for unit in filled:
            self._hp.if_start_fails(partial(self._restore, unit.name, self._known.get(unit.name)))
            self._known[unit.name] = unit
        return filled

    def of(self, name: str, group_id: float | None = None) -> Identity:
        """A live unit's. `group_id` is the one that the caller knows its group by, if any."""
        if name not in self._known:
            unit = self._world.unit(name)
            group = self._world.group(unit.group) if unit else None
            mates = [self._known[each] for each in (group.units if group else ()) if each in self._known]
            like = mates[0] if mates else Identity(name, group_id=group_id)
            self.add([Identity(name, group_id=like.group_id, country=like.country, is_added=False)])
        return self._known[name]

    def names(self) -> list[str]:
        return list(self._known)

    def _restore(self, name: str, old: Identity | None) -> None:
        if old:
            self._known[name] = old
        else:
            self._known.pop(name, None)

    def _destroyed(self, event: UnitDestroyed) -> None:
        if not self._is_present(event.unit):
            self._known.pop(event.unit, None)
