"""The registry's data, events and settings."""

from typing import Annotated, Literal

from msgspec import Meta

from hardpoint import Event, Record
from hardpoint_plugins.world import Position

Reason = Literal["removed", "expired", "owner_stopped", "target_dead", "designator_dead", "out_of_range", "out_of_los"]
_Positive = Annotated[float, Meta(gt=0, le=1e9)]
_Code = Annotated[int, Meta(ge=1111, le=8888)]
_IN_WORDS: dict[Reason, str] = {
    "removed": "switched off",
    "expired": "no longer reported",
    "owner_stopped": "its mod stopped",
    "target_dead": "the target is dead",
    "designator_dead": "the designator is dead",
    "out_of_range": "the target is out of range",
    "out_of_los": "terrain hides the target",
}


class DesignationSettings(Record, frozen=True):
    timeout: _Positive = 5
    """Seconds without a report, after which an entry is stale."""
    sweep_interval: _Positive = 1
    """Seconds between removals of stale entries."""
    life_sign_interval: _Positive = 2
    """Seconds between a still lase's reports; at most half the timeout."""
    lase_range: _Positive = 10_000
    """How far a unit can lase, in metres."""
    lowest_code: _Code = 1111
    """The lowest code that `next_code` gives."""
    highest_code: _Code = 1688
    """The highest code that `next_code` gives."""


class Designation(Record, frozen=True):
    """One designator's laser spot."""

    designator: str
    code: int
    position: Position | None
    owner: str
    peer: int
    reported_at: float
    target: str | None
    """The unit that `lase` follows."""


class DesignationPublished(Event, frozen=True):
    """A designation is new, has a new code, or has moved. A bare life sign is no event."""

    designator: str
    code: int
    position: Position | None
    owner: str
    peer: int
    reported_at: float
    target: str | None
    change: Literal["new", "code", "moved"]

    def describe(self) -> str | None:
        if self.change == "moved":
            return None
        at = self.position and f"({self.position.x:.0f}, {self.position.y:.0f}, {self.position.z:.0f})"
        return f"laser {self.code} on: {self.designator} marks {self.target or at or 'nothing yet'}"


class DesignationRemoved(Event, frozen=True):
    """A designation has gone, or a `lase` could not begin."""

    designator: str
    code: int
    reason: Reason

    def describe(self) -> str:
        return f"laser {self.code} off: {self.designator}, {_IN_WORDS[self.reason]}"
