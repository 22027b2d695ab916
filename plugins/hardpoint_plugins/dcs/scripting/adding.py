"""Adds the groups that scripts describe, and destroys units. Its functions are part of the `_dcs_world` service."""

from collections.abc import Callable
from typing import Any

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.catalogue.types import Airfields, Catalogue
from hardpoint_plugins.dcs.miz.reader import MizGroup
from hardpoint_plugins.dcs.miz.scenario import move_to_airfields, name_everything, units_of
from hardpoint_plugins.dcs.scripting.ai.order_book import OrderBook
from hardpoint_plugins.dcs.scripting.ai.tasks import Tasks
from hardpoint_plugins.dcs.scripting.spawns import Spawns


class Adding:
    def __init__(
        self,
        hp: PluginHandle,
        book: OrderBook,
        tasks: Tasks,
        spawns: Spawns,
        catalogue: Callable[[], Catalogue],
        airfields: Callable[[], Airfields],
    ) -> None:
        self._hp = hp
        self._book = book
        self._tasks = tasks
        self._spawns = spawns
        self._catalogue = catalogue
        self._airfields = airfields

    def add_group(self, group: MizGroup) -> dict[str, Any]:
        """As in the game, it replaces whatever has its names. Gives its units' names, and its route's id."""
        name_everything([group], [], lambda problem: self._hp.warn(f"the group '{group.name}' has {problem}"))
        move_to_airfields(group.points, group.units, self._airfields())
        specs = units_of(group, self._catalogue(), lambda _: None, self._book.simulates)
        namesake = None if group.kind == "static" else self._book.group(str(group.name))
        coming = self._spawns.coming_in(str(group.name)) if group.kind != "static" else []
        replaced = list(dict.fromkeys([*(namesake.units if namesake else ()), *(s.name for s in coming + specs)]))
        self._spawns.check_replaceable(replaced)
        route_id = 0
        if group.kind != "static":
            self._tasks.forget(str(group.name))
            route_id = self._book.begin(group)
        self._spawns.add(specs, replaced)
        return {"names": [spec.name for spec in specs], "route_id": route_id}

    def destroy(self, name: str) -> float | None:
        """Take a unit away, even one that the game is still making. Gives the seconds until it is gone, if it goes."""
        return self._spawns.destroy(name)

    def is_going(self, name: str) -> bool:
        return self._spawns.is_going(name)
