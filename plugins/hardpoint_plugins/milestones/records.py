"""Milestones' data, events and settings."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from hardpoint import BadValue, Event, Record
from hardpoint_plugins.milestones import key_hints
from hardpoint_plugins.ui import Audience, MessageOptions, SmokeColour, Text
from hardpoint_plugins.world import Metres, Name, Point, Side, UnitSpec, Waypoint

Fields = dict[str, str | int | float | bool | None]
_TIME = {"time": True}
"""It may also be written as in "40:00"."""
_Seconds = Annotated[float, Meta(ge=0, le=1e9, extra=_TIME)]
_Parts = Annotated[tuple["Condition | Callable[[], object]", ...], Meta(min_length=1)]
_Calls = dict[str, tuple[Any, ...] | dict[str, tuple[Any, ...]]]
_FORMS = (
    "unit, in_zone", "side, in_zone", "unit_dead", "group_dead",
    "flag", "flag, at_least", "flag, below", "flag, at_least, below", "flag, equals",
    "event", "event, where", "after", "after, seconds", "all", "any", "none", "at_least, of",
)  # fmt: skip


class Pose(Record, frozen=True, kw_only=True):
    """Where a unit is at a milestone."""

    x: Metres
    y: Metres | None = None
    z: Metres
    heading: float | None = None


class Condition(Record, frozen=True):
    """What a milestone waits for. Give one kind; join several with `all`, `any`, `none` or `of`."""

    guessed_keys: ClassVar = key_hints.IN_A_CONDITION

    unit: Name | None = None
    side: Side | None = None
    in_zone: Name | None = None
    """With `unit` or `side`: that unit, or any of that side, is in this zone."""
    unit_dead: Name | None = None
    group_dead: Name | None = None
    flag: Name | int | None = None
    """This flag is not 0; or it is `at_least`, `below` or `equals` a number."""
    event: Name | None = None
    """This event has happened."""
    after: Name | None = None
    """This milestone has been reached, `seconds` ago or more."""
    seconds: _Seconds | None = None
    all: _Parts | None = None
    any: _Parts | None = None
    none: _Parts | None = None
    at_least: float | None = None
    below: float | None = None
    equals: float | None = None
    of: _Parts | None = None
    """With `at_least`: so many of these hold."""
    where: dict[str, str | float | bool] | None = None
    """With `event`: the values that its fields must have."""
    for_seconds: _Seconds | None = None
    """With any kind: it has held for this long, with no break."""

    def __post_init__(self) -> None:
        given = [name for name in self.__struct_fields__[:-1] if getattr(self, name) is not None]
        if ", ".join(given) not in _FORMS:
            raise BadValue(f"has {{ {', '.join(given)} }}, but {key_hints.form_meant(given, _FORMS)}")
        if self.of and self.at_least not in range(1, len(self.of) + 1):
            raise BadValue(f"can never hold; its at_least must be a whole number from 1 to {len(self.of)}")
        if self.at_least is not None and self.below is not None and self.below <= self.at_least:
            raise BadValue(f"can never hold, since no number is at least {self.at_least:g} and below {self.below:g}")


When = Condition | Callable[[], object]


class MessageAction(MessageOptions, frozen=True, kw_only=True):
    text: Text


class SoundAction(Audience, frozen=True, kw_only=True):
    file: Name


class SmokeAction(Record, frozen=True):
    position: Point
    color: SmokeColour = "orange"
    seconds: Annotated[float, Meta(gt=0, le=1e9)] = 300


class PanelAction(Audience, frozen=True, kw_only=True):
    text: Text
    """With no text, the panel goes."""
    key: Name = "story"
    """It takes the place of the table's panel with this key."""


class Actions(Record, frozen=True, kw_only=True):
    """What happens at a milestone."""

    guessed_keys: ClassVar = key_hints.IN_A_CHOICE

    message: Text | MessageAction | None = None
    smoke: tuple[SmokeAction, ...] | SmokeAction = ()
    sound: Name | SoundAction | None = None
    activate: Name | tuple[Name, ...] = ()
    """Late groups to bring in."""
    spawn: tuple[UnitSpec, ...] | UnitSpec = ()
    route: dict[str, tuple[Waypoint, ...]] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """New waypoints for each unit, by name."""
    remove: Name | tuple[Name, ...] = ()
    """Units to take away."""
    set_flag: Name | int | tuple[Name | int, ...] | dict[Name | int, float | bool] = ()
    """Flags to set to 1, or each flag's value."""
    add_flag: Name | int | tuple[Name | int, ...] | dict[Name | int, float] = ()
    """Flags to add 1 to, or what to add to each."""
    panel: Text | tuple[PanelAction, ...] | PanelAction = ()
    """Text that stays on screen."""
    call: tuple[_Calls, ...] | _Calls = ()
    """The arguments of each declared call, by its name."""
    run: Callable[[Any], object] | None = None
    """Called with the `milestone_reached` event, once on each peer, after the other actions."""
    outcome: Name | None = None
    """Ends the story with this word, such as "won"."""


class Entry(Actions, frozen=True):
    """One line of a milestone table. It needs `at`, `when` or `every`."""

    guessed_keys: ClassVar = key_hints.IN_AN_ENTRY

    name: Name
    at: Annotated[float, Meta(extra=_TIME)] | None = None
    """Mission time, in seconds. With `when`, it means "not before"."""
    units: dict[str, Pose] = {}  # noqa: RUF012
    """Where each unit is at that time, by name."""
    when: When | None = None
    again: bool = False
    """It happens again each time that its event comes, or its condition turns true."""
    every: Annotated[float, Meta(ge=0.05, le=1e9, extra=_TIME)] | None = None
    """It happens every so many seconds, while its condition holds."""
    times: Annotated[int, Meta(ge=1)] | None = None
    """With `again` or `every`: it happens at most this often."""
    chance: float = 1
    """The share of the times that its actions happen, such as 0.25."""
    one_of: tuple[Actions, ...] = ()
    """One of these is drawn each time, and done after the entry's own actions."""

    def __post_init__(self) -> None:
        if self.at is None and self.when is None and self.every is None:
            raise BadValue("lacks at and when; give its time, or what it waits for")
        if self.units and (self.when or self.every):
            key = "when" if self.when else "every"
            raise BadValue(f"cannot go with `{key}`, since a pose needs a fixed time; use `route`", "units")
        if self.again and self.every:
            raise BadValue("cannot go with `every`, which repeats by itself; leave one of them out", "again")
        if self.again and self.when is None:
            raise BadValue("has `again`, but no `when` to come again. To repeat by the clock, write every = 60")
        if self.times and self.times > 1 and not (self.again or self.every):
            raise BadValue("has `times`, but does not repeat; add again = true, or every = 60")
        if not 0 <= self.chance <= 1:
            raise BadValue(f"must be from 0 to 1, not {self.chance:g}; for one time in four, write 0.25", "chance")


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
    """For one with a condition or `every`, when it last happened; until then, nothing."""
    reached: bool
    waits_for: str | None = None
    """Its condition, in words."""
    count: int = 0
    """How often it has happened."""
    waiting: bool = False
    """It has yet to happen, or to happen again."""


class WhyPart(Record, frozen=True):
    """One part of what a milestone waits for."""

    text: str
    """What it sees now, and what it needs."""
    holds: bool
    due: float | None = None
    """The mission time at which it will hold, if only time has to pass."""
    depth: int = 0
    """The parts of an `all`, `any`, `none` or `of` follow it, and are one deeper."""
    progress: float | None = None
    """From 0 to 1, for a part that does not hold and that counts or waits its way there."""


class Correction(Record, frozen=True):
    """The largest jumps that other peers have caused here."""

    seconds: float
    metres: float


class MilestoneReached(Event, frozen=True):
    """Once on each peer, each time that a milestone happens. With `catch_up`, this peer was away at that time."""

    name: str
    index: int
    at: float
    catch_up: bool
    n: int = 1
    """Which time this is."""
    fields: Fields = {}  # noqa: RUF012
    """Those of its event, or the `unit` and `player` that met its condition."""
    skipped: bool = False
    """Its `chance` failed, so its actions are not done."""

    def describe(self) -> str:
        notes = f" #{self.n}" * (self.n > 1) + " (catching up)" * self.catch_up + " (its chance failed)" * self.skipped
        return f"milestone {self.index}: {self.name}{notes}"


class MissionEnded(Event, frozen=True):
    """A milestone with an `outcome` has ended the story."""

    outcome: str
    milestone: str

    def describe(self) -> str:
        return f"the mission has ended: {self.outcome}"
