"""Milestones' data, event and settings."""

from collections.abc import Callable
from typing import Any

from hardpoint import Event, Record
from hardpoint_plugins.world import Metres, Name


class Pose(Record, frozen=True, kw_only=True):
    """Where a unit is at a milestone."""

    x: Metres
    y: Metres | None = None
    z: Metres
    heading: float | None = None


class Entry(Record, frozen=True):
    """One line of a milestone table."""

    name: Name
    at: float
    """Mission time, in seconds."""
    units: dict[str, Pose] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """Where each unit is at that time, by name."""
    run: Callable[[Any], object] | None = None
    """Called with the `milestone_reached` event, once on each peer."""


class MilestoneSettings(Record, frozen=True):
    entries: tuple[Entry, ...] = ()
    """The mission's own milestone table."""


class Milestone(Record, frozen=True):
    """An entry's place on the timeline."""

    name: str
    index: int
    at: float
    reached: bool


class Correction(Record, frozen=True):
    """The largest jumps that other peers have caused here."""

    seconds: float
    metres: float


class MilestoneReached(Event, frozen=True):
    """Once on each peer for each milestone. With `catch_up`, its time passed while this peer was away."""

    name: str
    index: int
    at: float
    catch_up: bool

    def describe(self) -> str:
        return f"milestone {self.index}: {self.name}{' (catching up)' if self.catch_up else ''}"
