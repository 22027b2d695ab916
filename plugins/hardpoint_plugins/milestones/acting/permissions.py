"""Which of a table's calls go to a live game, and so need permission."""

from collections.abc import Iterable
from typing import Any

from hardpoint import PluginHandle
from hardpoint_plugins.milestones.entries.actions import declared_calls, spawns_of, world_calls
from hardpoint_plugins.milestones.entries.braces import action_sets
from hardpoint_plugins.milestones.records import Entry
from hardpoint_plugins.milestones.timeline import MISSION, Table, Timeline
from hardpoint_plugins.world import UnitSpec, WorldAccess


class CallsToGame:
    def __init__(self, access: WorldAccess, entries: Iterable[Entry]) -> None:
        specs = [*access.virtual_units(), *(spec for entry in entries for spec in spawns_of(entry) if spec.virtual)]
        self._virtual = {name for spec in specs for name in (spec.name, spec.group)}

    def includes(self, call: str, subject: UnitSpec | str) -> bool:
        if isinstance(subject, UnitSpec):
            return not subject.virtual
        return call == "set_flag" or subject not in self._virtual

    def needing_permission(self, table: Iterable[Entry]) -> list[str]:
        """A flag works without permission. A game's unit gets to its pose by a route."""
        calls: list[tuple[Any, ...]] = []
        for entry in table:
            calls += [("route", unit) for unit in entry.units]
            for actions, _ in action_sets(entry):
                calls += [*world_calls(actions), *((name, "") for name, _ in declared_calls(actions))]
        return sorted({call for call, subject, *_ in calls if self.includes(call, subject)} - {"set_flag"})


def warn_of_missing_permissions(
    hp: PluginHandle, access: WorldAccess, timeline: Timeline, owner: str, table: Table
) -> None:
    if not (table and (access.orders.is_live or hp.admin.dry)):
        return
    calls = CallsToGame(access, [*timeline.in_order(), *table]).needing_permission(table)
    if lacking := access.orders.lacks(hp.id if owner == MISSION else owner, calls):
        problem = f"need a permission that they lack on the live game: {lacking}"
        if owner != MISSION:
            hp.warn(f"the milestones of {owner} {problem}")
        elif hp.admin.dry:
            hp.report(hp.setting_error(problem, "entries"))
        else:
            hp.warn(str(hp.setting_error(problem, "entries")))
