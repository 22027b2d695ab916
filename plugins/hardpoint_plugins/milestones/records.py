"""Milestones' data, event and settings."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from msgspec import Meta

from hardpoint import BadValue, Event, Record
from hardpoint_plugins.ui import Audience, MessageOptions, SmokeColour, Text
from hardpoint_plugins.world import Metres, Name, Point, Side, UnitSpec, Waypoint

_FORMS = (
    "unit, in_zone", "side, in_zone", "unit_dead", "group_dead", "flag", "event",
    "after", "after, seconds", "all", "any",
)  # fmt: skip


class Pose(Record, frozen=True, kw_only=True):
    """Where a unit is at a milestone."""

    x: Metres
    y: Metres | None = None
    z: Metres
    heading: float | None = None


class Condition(Record, frozen=True):
    """What a milestone waits for. Give one kind; join several with `all` or `any`."""

    unit: Name | None = None
    side: Side | None = None
    in_zone: Name | None = None
    """With `unit` or `side`: that unit, or any of that side, is in this zone."""
    unit_dead: Name | None = None
    group_dead: Name | None = None
    flag: Name | int | None = None
    """This flag is not 0."""
    event: Name | None = None
    """This event has happened."""
    after: Name | None = None
    """This milestone has been reached, `seconds` ago or more."""
    seconds: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    all: Annotated[tuple["Condition | Callable[[], object]", ...], Meta(min_length=1)] | None = None
    any: Annotated[tuple["Condition | Callable[[], object]", ...], Meta(min_length=1)] | None = None

    def __post_init__(self) -> None:
        given = ", ".join(name for name in self.__struct_fields__ if getattr(self, name) is not None)
        if given not in _FORMS:
            forms = ", ".join(f"{{ {form} }}" for form in _FORMS)
            raise BadValue(f"has {{ {given} }}, but must be one of {forms}. Join several with all or any")


When = Condition | Callable[[], object]


class MessageAction(MessageOptions, frozen=True, kw_only=True):
    text: Text


class SoundAction(Audience, frozen=True, kw_only=True):
    file: Name


class SmokeAction(Record, frozen=True):
    position: Point
    color: SmokeColour = "orange"
    seconds: Annotated[float, Meta(gt=0, le=1e9)] = 300


class Entry(Record, frozen=True):
    """One line of a milestone table. It needs `at`, `when` or both."""

    name: Name
    at: float | None = None
    """Mission time, in seconds. With `when`, it means "not before"."""
    units: dict[str, Pose] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """Where each unit is at that time, by name."""
    run: Callable[[Any], object] | None = None
    """Called with the `milestone_reached` event, once on each peer, after the other actions."""
    when: When | None = None
    message: Text | MessageAction | None = None
    activate: Name | tuple[Name, ...] = ()
    """Late groups to bring in."""
    spawn: tuple[UnitSpec, ...] | UnitSpec = ()
    route: dict[str, tuple[Waypoint, ...]] = {}  # noqa: RUF012
    """New waypoints for each unit, by name."""
    remove: Name | tuple[Name, ...] = ()
    """Units to take away."""
    set_flag: Name | int | tuple[Name | int, ...] | dict[Name | int, float | bool] = ()
    """Flags to set to 1, or each flag's value."""
    smoke: tuple[SmokeAction, ...] | SmokeAction = ()
    sound: Name | SoundAction | None = None

    def __post_init__(self) -> None:
        if self.at is None and self.when is None:
            raise BadValue("lacks at and when; give its time, or what it waits for")
        if self.units and self.when:
            raise BadValue("cannot go with `when`, since a pose needs a fixed time; use `route`", "units")


class MilestoneSettings(Record, frozen=True):
    entries: tuple[Entry, ...] = ()
    """The mission's own milestone table."""
    clock: Literal["game", "host"] = "game"
    """What mission time follows on a live link. The game's stands still in a pause, and restarts with each round."""
    persist: bool | Name = False
    """A restarted host goes on from its saved progress. Give a new name in place of true to start afresh."""


class Milestone(Record, frozen=True):
    """An entry's place on the timeline."""

    name: str
    index: int
    at: float | None
    """For one with a condition, when it was reached; until then, nothing."""
    reached: bool
    waits_for: str | None = None
    """Its condition, in words."""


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
