"""The private `_dcs_ammunition` service: what each unit has left to fire, for every DCS mod."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.catalogue.types import Catalogue
from hardpoint_plugins.dcs.scripting.combat import munitions
from hardpoint_plugins.dcs.scripting.combat.munitions import Munition
from hardpoint_plugins.world import Kind, Unit, UnitDestroyed, World


class Ammunition:
    def __init__(self, hp: PluginHandle, catalogue: Callable[[], Catalogue]) -> None:
        self._world: World = hp.use("world")
        self._catalogue = catalogue
        self._loads = lru_cache(1000)(self._work_out_load)
        self._pylons: dict[str, tuple[str, ...]] = {}
        self._spent: dict[str, Counter[str]] = {}
        hp.on("unit_destroyed", self._destroyed)

    def describe(self, weapon: str) -> Munition | None:
        """By its type name."""
        return munitions.munition(weapon)

    def load(self, type: str, kind: Kind, pylons: tuple[str, ...]) -> list[tuple[Munition, int]]:
        """What such a unit begins with. `pylons` are the `CLSID`s of its payload."""
        return self._loads(type, kind, pylons)

    def _work_out_load(self, type: str, kind: Kind, pylons: tuple[str, ...]) -> list[tuple[Munition, int]]:
        catalogue = self._catalogue()
        hung = munitions.on_pylons(catalogue.stores.get(each, each) for each in pylons)
        return list((munitions.built_in(type, catalogue.unit_type(type, kind)) + hung).items())

    def carry(self, pylons: list[tuple[str, tuple[str, ...]]]) -> None:
        """Say what hangs on each of these units."""
        self._pylons |= dict(pylons)

    def spent(self, unit: str) -> dict[str, int] | None:
        """How many of each weapon it has fired."""
        return dict(self._spent[unit]) if unit in self._spent else None

    def left(self, unit: Unit) -> list[tuple[Munition, int]]:
        spent = self._spent.get(unit.name, Counter())
        load = self.load(unit.type, unit.kind, self._pylons.get(unit.name, ()))
        return [(weapon, count - spent[weapon.name]) for weapon, count in load if count > spent[weapon.name]]

    def spend(self, unit: str, weapon: str, count: int) -> None:
        self._spent.setdefault(unit, Counter())[weapon] += count

    def _destroyed(self, event: UnitDestroyed) -> None:
        self._spent.pop(event.unit, None)
        if not self._world.spawned_as(event.unit):
            self._pylons.pop(event.unit, None)
