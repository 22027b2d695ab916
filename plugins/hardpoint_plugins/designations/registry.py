"""The store of designations: one entry for each designator, each held by a mod."""

from collections import Counter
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
from hardpoint_plugins.designations.spots import Spots

_ROUNDING = 1e-9


class Lase(NamedTuple):
    """An entry that the registry itself keeps up to date."""

    from_unit: bool
    """The designator is a unit, so it has a range, and can die."""


class Report(NamedTuple):
    entry: Designation
    lase: Lase | None


class Registry:
    def __init__(self, hp: PluginHandle, settings: DesignationSettings) -> None:
        self.settings = settings
        self.codes: Counter[int] = Counter()
        self.spots: dict[int, Spots] = {}
        self.lases: dict[str, Report] = {}
        self.reports: Holdings[str, Report] = hp.holdings(
            "designations", self._index, self._owner_stopped, inherited=True
        )
        self._hp = hp

    def stale_at(self) -> float:
        """An entry last reported at this time, or before it, is stale."""
        return self._hp.now() - self.settings.timeout + _ROUNDING

    def live(self, designator: str) -> Designation | None:
        report = self.reports.get(designator)
        return report.entry if report and report.entry.reported_at > self.stale_at() else None

    def publish(self, entry: Designation, lase: Lase | None = None) -> None:
        """Set an entry for the calling mod."""
        before = self.reports.get(entry.designator)
        if before and before.entry.reported_at <= self.stale_at():
            self.remove(entry.designator, "expired")
            before = None
        self.reports.put(entry.designator, Report(entry, lase))
        self._announce(before and before.entry, entry)

    def renew(self, report: Report, entry: Designation) -> None:
        """Report a lase again, for the mod that holds it."""
        self.reports.update(entry.designator, Report(entry, report.lase))
        self._announce(report.entry, entry)

    def remove(self, designator: str, reason: Reason) -> None:
        if report := self.reports.remove(designator):
            self._hp.emit(DesignationRemoved(designator, report.entry.code, reason))

    def sweep(self) -> None:
        stale_at = self.stale_at()
        for name in [name for name, report in self.reports.items() if report.entry.reported_at <= stale_at]:
            self.remove(name, "expired")

    def _announce(self, before: Designation | None, entry: Designation) -> None:
        if before is None or before.target != entry.target:
            change = "new"
        elif before.code != entry.code:
            change = "code"
        elif before.position != entry.position:
            change = "moved"
        else:
            return
        self._hp.emit(DesignationPublished(*msgspec.structs.astuple(entry), change))  # type: ignore[call-arg]

    def _owner_stopped(self, designator: str, report: Report) -> None:
        self._hp.emit(DesignationRemoved(designator, report.entry.code, "owner_stopped"))

    def _index(self, designator: str, old: Report | None, new: Report | None) -> None:
        if new and new.lase:
            self.lases[designator] = new
        elif old and old.lase:
            del self.lases[designator]
        before, after = old and old.entry, new and new.entry
        if before and after and before.code == after.code and before.position and after.position:
            self.spots[after.code].put(after)
            return
        if before:
            self._unlist(before)
        if after:
            self.codes[after.code] += 1
            if after.position:
                if after.code not in self.spots:
                    self.spots[after.code] = Spots()
                self.spots[after.code].put(after)

    def _unlist(self, entry: Designation) -> None:
        self.codes[entry.code] -= 1
        if not self.codes[entry.code]:
            del self.codes[entry.code]
        if entry.position:
            self.spots[entry.code].remove(entry.designator)
            if not self.spots[entry.code]:
                del self.spots[entry.code]
