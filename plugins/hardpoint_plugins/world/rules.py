"""What a rule is, and when it refuses. `hardpoint_lua/bridge/rules.lua` decides the same in a game."""

from typing import Annotated, NamedTuple, get_args

from msgspec import Meta
from msgspec.json import encode
from msgspec.structs import asdict

from hardpoint import HardpointError, Record
from hardpoint_plugins.world.geometry import covers
from hardpoint_plugins.world.people import ADMIN, People
from hardpoint_plugins.world.records import Action, Name, Point, Position, Side, Zone

Names = Annotated[tuple[Name, ...], Meta(max_length=1000)]
MOST_BYTES = 256 * 1024
"""So that a rule fits in one answer to a game."""
ACTIONS: tuple[Action, ...] = get_args(Action)
_ACTIONS_WITH: dict[str, tuple[Action, ...]] = {
    "side": ACTIONS[1:],
    "zone": ACTIONS[1:],
    "units": ("seat", "harm"),
    "groups": ("seat", "harm"),
    "friendly": ("harm",),
}


class Exemption(Record, frozen=True):
    """A rule spares a player who matches any of these."""

    side: Side | None = None
    role: Name | None = None
    players: Names = ()
    """By name or by lasting id."""


class RuleOptions(Record, frozen=True):
    """A rule refuses when all that are given match."""

    side: Side | None = None
    """Of the player who acts. For `seat`, the side that they would be on."""
    players: Names | None = None
    """Who acts, by name or by lasting id."""
    zone: Name | None = None
    """Where the node, the speaker, the seat or the harmed unit is."""
    units: Names | None = None
    """The seat, or the one harmed."""
    groups: Names | None = None
    """Likewise."""
    friendly: bool | None = None
    """Whether the one harmed is on the player's own side."""
    unless: Exemption = Exemption()
    message: Annotated[str, Meta(min_length=1, max_length=500)] | None = None
    """What the player is told."""


class AttemptDetails(Record, frozen=True):
    position: Point | None = None
    unit: Name | None = None


class AttemptedAction(NamedTuple):
    player: str
    side: Side | None = None
    position: Point | Position | None = None
    unit: str | None = None
    group: str | None = None
    unit_side: Side | None = None


class Rule(NamedTuple):
    key: int
    mod: str
    action: Action
    options: RuleOptions
    zone: Zone | None = None
    """As it lies while the rule is in force."""

    def is_about_units(self) -> bool:
        return (self.options.units, self.options.groups, self.options.friendly) != (None, None, None)

    def refuses(self, attempt: AttemptedAction, people: People) -> bool:
        options, unless, at = self.options, self.options.unless, attempt.position
        roles = [unless.role, ADMIN if self.action == "connect" else None]

        def lists_player(names: Names) -> bool:
            return people.is_among(attempt.player, names) or people.is_among(people.id_of(attempt.player), names)

        def lists(names: Names, unit: str | None) -> bool:
            """A unit may be named after its player."""
            return people.is_among(unit, names) if unit in people.connected else unit in names

        return (
            options.side in (None, attempt.side)
            and (options.players is None or lists_player(options.players))
            and (options.units is None or lists(options.units, attempt.unit))
            and (options.groups is None or lists(options.groups, attempt.group))
            and options.friendly in (None, attempt.side == attempt.unit_side)
            and (self.zone is None or (at is not None and covers(self.zone, at.x, at.z)))
            and (unless.side is None or unless.side != attempt.side)
            and not lists_player(unless.players)
            and not any(people.has_role(attempt.player, role) for role in roles if role)
        )


def check_options(action: Action, options: RuleOptions) -> None:
    """An option that could never match is a mistake."""
    if len(encode(options)) > MOST_BYTES:
        raise HardpointError(f"this rule's names take over {MOST_BYTES // 1024} KiB; divide them among several rules.")
    given = asdict(options) | {"side": options.side or options.unless.side}
    for name, actions in _ACTIONS_WITH.items():
        if given[name] is not None and action not in actions:
            raise HardpointError(f"a rule on `{action}` cannot have `{name}`, which is for: {', '.join(actions)}.")


def feature(action_or_zone: str) -> str:
    """What a source `accepts` if it can apply rules on that action, or rules with a `zone`."""
    return f"forbid {action_or_zone}"


ALL_FEATURES = ("forbid", *map(feature, (*ACTIONS, "zone")))
