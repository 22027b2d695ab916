"""The `designations` service."""

from typing import Annotated

from msgspec import Meta

from hardpoint import HardpointError, PluginHandle, suggest
from hardpoint_plugins.designations.codes import Code, CodePool, diallable, read_code
from hardpoint_plugins.designations.lasing import Lasing
from hardpoint_plugins.designations.records import Designation, DesignationRemoved, Reason
from hardpoint_plugins.designations.registry import Lase, Registry
from hardpoint_plugins.world import Name, Point, Position, World


class Designations:
    """The contract between everything that marks and everything that seeks."""

    def __init__(self, hp: PluginHandle, world: World, registry: Registry, lasing: Lasing) -> None:
        self._hp = hp
        self._world = world
        self._registry = registry
        self._lasing = lasing
        self._codes = CodePool(hp)

    def publish(self, designator: Name, code: Code, position: Point | None = None) -> Designation:
        """Create or replace a designator's entry. Publish again within the timeout to keep it."""
        entry = self._entry(designator, read_code(code), self._locate(position) if position else None, None)
        self._registry.publish(entry)
        return entry

    def remove(self, designator: str) -> bool:
        """Remove an entry of yours, or end its lase. False if there is none."""
        entry = self._registry.live(designator)
        if entry is None:
            return False
        if entry.peer != self._hp.peer:
            raise HardpointError(
                f"the designation '{designator}' belongs to peer {entry.peer}, which alone may remove it."
            )
        self._check_owner(designator)
        self._registry.remove(designator, "removed")
        return True

    def get(self, designator: str) -> Designation | None:
        """A designator's live entry, or nothing."""
        return self._registry.live(designator)

    def all(self, code: Code | None = None) -> tuple[Designation, ...]:
        """Every live entry, or those on one code, by designator."""
        wanted, stale_at = None if code is None else read_code(code), self._registry.stale_at()
        entries = self._registry.shown.values()
        live = [entry for entry in entries if entry.reported_at > stale_at and wanted in (None, entry.code)]
        return tuple(sorted(live, key=lambda entry: entry.designator))

    def nearest(
        self, code: Code, position: Point, max_range: Annotated[float, Meta(ge=0)] | None = None
    ) -> Designation | None:
        """The nearest spot on a code, in 3D. Ties go to the designator whose name sorts first."""
        spots = self._registry.spots.get(read_code(code))
        if spots is None:
            return None
        x, y, z = position.x, position.y, position.z
        y = self._world.height(x, z) if y is None else y
        entry = spots.nearest(x, y, z, self._registry.stale_at())
        if max_range is not None and entry and entry.position:
            return entry if entry.position.distance_to(Position(x, y, z)) <= max_range else None
        return entry

    def lase(self, designator: Name, code: Code, target: str | Point) -> bool:
        """Keep a spot on a unit or a point until something ends it.

        False if it cannot begin; `designation_removed` then gives the reason.
        """
        code, spot, source = read_code(code), self._spot(target), self._world.unit(designator)
        entry = self._entry(designator, code, spot, target if isinstance(target, str) else None)
        reason = self._obstacle(designator, spot)
        if reason is None:
            self._registry.publish(entry, Lase(from_unit=source is not None))
        elif self._registry.own(designator):
            self._registry.remove(designator, reason)
        else:
            self._hp.emit(DesignationRemoved(designator, code, reason))
        if spot is None and not self._world.is_dead(str(target)):
            self._warn_of_slip(str(target))
        return reason is None

    def can_lase(self, designator: str, target: str | Point) -> bool:
        """Whether `lase` would begin."""
        return self._obstacle(designator, self._spot(target)) is None

    def next_code(self) -> int:
        """An unused code that aircraft can dial. It is yours until your mod stops or reloads."""
        settings = self._registry.settings
        return self._codes.take(diallable(settings.lowest_code, settings.highest_code), self._registry.codes)

    def release_code(self, code: Code) -> bool:
        """Hand back a code from `next_code`. False if it is not yours."""
        return self._codes.release(read_code(code))

    def _obstacle(self, designator: str, spot: Position | None) -> Reason | None:
        if self._world.is_dead(designator):
            return "designator_dead"
        return "target_dead" if spot is None else self._lasing.obstacle(self._world.unit(designator), spot)

    def _entry(self, designator: str, code: int, position: Position | None, target: str | None) -> Designation:
        hp = self._hp
        return Designation(designator, code, position, self._check_owner(designator), hp.peer, hp.now(), target)

    def _check_owner(self, designator: str) -> str:
        caller, report = self._hp.caller() or self._hp.id, self._registry.reports.get(designator)
        if report and report.entry.owner != caller and (entry := self._registry.own(designator)):
            raise HardpointError(
                f"the designation '{designator}' belongs to {entry.owner}, and only its owner may change or "
                "remove it. Use another designator's name."
            )
        return caller

    def _locate(self, point: Point) -> Position:
        return Position(point.x, self._world.height(point.x, point.z) if point.y is None else point.y, point.z)

    def _spot(self, target: str | Point) -> Position | None:
        if not isinstance(target, str):
            return self._locate(target)
        unit = self._world.unit(target)
        return unit.position if unit else None

    def _warn_of_slip(self, target: str) -> None:
        names = [unit.name for unit in self._world.units()]
        self._hp.warn(f"{self._hp.caller()} lases '{target}', which is no live unit. {suggest(target, names)}")
