"""Groups, which outlive their units."""

from collections import OrderedDict
from collections.abc import Mapping

from hardpoint_plugins.world.body import Body
from hardpoint_plugins.world.records import Group, Kind, Point, Side, UnitSpec
from hardpoint_plugins.world.rollback import Rollback

MOST_FALLEN_LISTED = 200
MOST_FINISHED_GROUPS = 2_000
"""Besides the mission's own, which are never forgotten."""
SavedGroup = tuple[str, Side, Kind, list[str], list[str], list[str]]
"""Its name, side and kind; and its members, its live ones and its fallen."""


class _Group:
    def __init__(self, name: str, leader: UnitSpec) -> None:
        self.name, self.leader = name, leader
        self.members: dict[str, None] = {}
        self.live: dict[str, None] = {}
        self.fallen: OrderedDict[str, None] = OrderedDict()

    @property
    def finished(self) -> bool:
        """None of it is live, or yet to come."""
        return len(self.fallen) == len(self.members)


class Groups:
    def __init__(self, rollback: Rollback, own: tuple[UnitSpec, ...]) -> None:
        self.by_name: dict[str, _Group] = {}
        self._of_unit: dict[str, _Group] = {}
        self._finished: OrderedDict[str, None] = OrderedDict()
        self._own = {spec.group or spec.name for spec in own}
        self._rollback = rollback

    def describe(self, name: str, bodies: Mapping[str, Body]) -> Group | None:
        group = self.by_name.get(name)
        if group is None:
            return None
        first = next((unit for unit in group.members if unit in group.live), None)
        route = bodies[first].route if first else group.leader.route
        return Group(name, group.leader.side, group.leader.kind, tuple(group.members), bool(first), route)

    def enlist(self, spec: UnitSpec, live: bool) -> None:
        """A unit is in one group, so it leaves any other."""
        name, before = spec.group or spec.name, self._of_unit.get(spec.name)
        if before and before.name != name:
            self._keep(before)
            self._strike_off(before, spec.name)
            self._note_if_finished(before)
        group = self.by_name.get(name)
        if group and group.finished:  # it begins again, with other units or the same
            self._forget(group)
            group = None
        group = group or _Group(name, spec)
        self._keep(group)
        self.by_name[name] = self._of_unit[spec.name] = group
        group.members[spec.name] = None
        group.fallen.pop(spec.name, None)
        if live:
            group.live[spec.name] = None

    def follow_leader(self, spec: UnitSpec) -> None:
        """A unit has changed sides. Its group does too, if that unit leads it."""
        group = self._of_unit[spec.name]
        if group.leader.name == spec.name:
            self._rollback.keep(group)
            group.leader = spec

    def lose(self, unit: str, may_return: bool) -> bool:
        """True if its group has no live unit now."""
        group = self._of_unit[unit]
        self._keep(group)
        group.live.pop(unit, None)
        if not may_return:
            group.fallen[unit] = None
            if len(group.fallen) > MOST_FALLEN_LISTED:
                self._strike_off(group, next(iter(group.fallen)))
            self._note_if_finished(group)
        return not group.live

    def saved(self) -> list[SavedGroup]:
        return [
            (name, group.leader.side, group.leader.kind, [*group.members], [*group.live], [*group.fallen])
            for name, group in self.by_name.items()
        ]

    def put_back(self, saved: list[SavedGroup], specs: Mapping[str, UnitSpec]) -> None:
        self.by_name, self._of_unit, self._finished = {}, {}, OrderedDict()
        for name, side, kind, members, live, fallen in saved:
            leader = specs.get(members[0]) if members else None
            self.by_name[name] = group = _Group(name, leader or UnitSpec(name, side, kind, Point(x=0, z=0)))
            group.members, group.live = dict.fromkeys(members), dict.fromkeys(live)
            group.fallen = OrderedDict.fromkeys(fallen)
            self._of_unit |= dict.fromkeys(members, group)
            self._note_if_finished(group)

    def drop(self, unit: str) -> None:
        """As if it had never been."""
        if group := self._of_unit.get(unit):
            group.live.pop(unit, None)
            self._strike_off(group, unit)
            if not group.members:
                self._forget(group)

    def forget_finished(self) -> None:
        for name in list(self._finished):
            self._forget(self.by_name[name])

    def _keep(self, group: _Group) -> None:
        self._rollback.keep(self.by_name, self._of_unit, self._finished, group.members, group.live, group.fallen)

    def _strike_off(self, group: _Group, unit: str) -> None:
        del self._of_unit[unit], group.members[unit]
        group.fallen.pop(unit, None)

    def _note_if_finished(self, group: _Group) -> None:
        if group.finished and group.name not in self._own:
            self._finished[group.name] = None
            if len(self._finished) > MOST_FINISHED_GROUPS:
                self._forget(self.by_name[next(iter(self._finished))])

    def _forget(self, group: _Group) -> None:
        self._keep(group)
        for unit in group.members:
            del self._of_unit[unit]
        del self.by_name[group.name]
        self._finished.pop(group.name, None)
