"""The store of designations: for each designator, this host's own entry or else another peer's."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from hardpoint import Holdings, PluginHandle
from hardpoint_plugins.designations.records import (
    Designation,
    DesignationPublished,
    DesignationRemoved,
    DesignationSettings,
    Reason,
)
from hardpoint_plugins.designations.spot_index import SpotIndex

_ROUNDING = 1e-9


class Lase(NamedTuple):
    """An entry that the registry itself keeps up to date."""

    from_unit: bool
    """The designator is a unit, so it has a range, and can die."""


class Sighting(NamedTuple):
    entry: Designation
    lase: Lase | None


class Registry:
    def __init__(self, hp: PluginHandle, settings: DesignationSettings) -> None:
        self.settings = settings
        self.shown: dict[str, Designation] = {}
        """What readers see, some of which may have gone stale since."""
        self.codes: Counter[int] = Counter()
        self.spots: dict[int, SpotIndex] = {}
        self.lases: dict[str, Sighting] = {}
        self.reports: Holdings[str, Sighting] = hp.holdings(
            "designations", self._report_changed, self._owner_stopped, inherited=True
        )
        self.ended_by_the_stop: list[Sighting] = []
        """The host's last checkpoint is taken once its mods have gone."""
        self.on_own_change: Callable[[str, Reason | None], None] | None = None
        self._remote: dict[str, dict[int, Designation]] = {}
        self._hp = hp

    def stale_at(self) -> float:
        """An entry last reported at this time, or before it, is stale."""
        return self._hp.now() - self.settings.timeout + _ROUNDING

    def own(self, designator: str) -> Designation | None:
        report = self.reports.get(designator)
        return report.entry if report and report.entry.reported_at > self.stale_at() else None

    def live(self, designator: str) -> Designation | None:
        """This host's own live entry wins, and after it the highest peer's."""
        entry = self.own(designator)
        if entry or designator not in self._remote:
            return entry
        stale_at, by_peer = self.stale_at(), self._remote[designator]
        return next((by_peer[p] for p in sorted(by_peer, reverse=True) if by_peer[p].reported_at > stale_at), None)

    def publish(self, entry: Designation, lase: Lase | None = None) -> None:
        """Set an entry for the calling mod."""
        before = self.shown.get(entry.designator)
        self.reports.put(entry.designator, Sighting(entry, lase))
        self._announce(before, entry)

    def renew(self, report: Sighting, entry: Designation) -> None:
        """Report a lase again, for the mod that holds it."""
        self.reports.update(entry.designator, Sighting(entry, report.lase))
        self._announce(report.entry, entry)

    def remove(self, designator: str, reason: Reason) -> None:
        before = self.shown.get(designator)
        if report := self.reports.remove(designator):
            self._announce_removal(report.entry, before, reason)

    def put_remote(self, entry: Designation) -> None:
        before = self.shown.get(entry.designator)
        self._remote.setdefault(entry.designator, {})[entry.peer] = entry
        if after := self._show(entry.designator):
            self._announce(before, after)

    def remove_remote(self, designator: str, peer: int, reason: Reason) -> None:
        by_peer, before = self._remote.get(designator, {}), self.shown.get(designator)
        if entry := by_peer.pop(peer, None):
            if not by_peer:
                del self._remote[designator]
            if entry is before:
                self._show(designator)
                self._announce_removal(entry, before, reason)

    def sweep(self) -> None:
        stale_at = self.stale_at()
        for name in [name for name, report in self.reports.items() if report.entry.reported_at <= stale_at]:
            self.remove(name, "expired")
        for entry in [e for by_peer in self._remote.values() for e in by_peer.values() if e.reported_at <= stale_at]:
            self.remove_remote(entry.designator, entry.peer, "expired")

    def _announce(self, before: Designation | None, entry: Designation) -> None:
        if before and before.reported_at <= self.stale_at():
            self._hp.emit(DesignationRemoved(before.designator, before.code, "expired"))
            before = None
        if before is None or before.target != entry.target or before.peer != entry.peer:
            change = "new"
        elif before.code != entry.code:
            change = "code"
        elif before.position != entry.position:
            change = "moved"
        else:
            return
        self._hp.emit(DesignationPublished(*msgspec.structs.astuple(entry), change))  # type: ignore[call-arg]

    def _announce_removal(self, entry: Designation, shown_before: Designation | None, reason: Reason) -> None:
        if self.on_own_change and entry.peer == self._hp.peer:
            self.on_own_change(entry.designator, reason)
        if entry is shown_before:
            self._hp.emit(DesignationRemoved(entry.designator, entry.code, reason))
            if successor := self.shown.get(entry.designator):
                self._announce(None, successor)

    def _owner_stopped(self, designator: str, report: Sighting) -> None:
        if self._hp.admin.stopping:
            self.ended_by_the_stop.append(report)
        self._announce_removal(report.entry, report.entry, "owner_stopped")

    def _report_changed(self, designator: str, old: Sighting | None, new: Sighting | None) -> None:
        if new and new.lase:
            self.lases[designator] = new
        elif old and old.lase:
            del self.lases[designator]
        if self.on_own_change:
            self.on_own_change(designator, None)
        self._show(designator)

    def _show(self, designator: str) -> Designation | None:
        """Bring `shown`, and the indexes on it, up to date."""
        before, after = self.shown.get(designator), self.live(designator)
        if before and after and before.code == after.code and before.position and after.position:  # it has only moved
            self.shown[designator] = after
            self.spots[after.code].replace(after)
            return after
        if before:
            self._unlist(before)
        if after:
            self.shown[designator] = after
            self._list(after)
        elif before:
            del self.shown[designator]
        return after

    def _list(self, entry: Designation) -> None:
        self.codes[entry.code] += 1
        if entry.position:
            if entry.code not in self.spots:
                self.spots[entry.code] = SpotIndex()
            self.spots[entry.code].add(entry)

    def _unlist(self, entry: Designation) -> None:
        self.codes[entry.code] -= 1
        if not self.codes[entry.code]:
            del self.codes[entry.code]
        if entry.position:
            self.spots[entry.code].remove(entry.designator)
            if not self.spots[entry.code]:
                del self.spots[entry.code]
