"""Who in a game a drawing is for, and whether the game knows what it is about."""

from typing import NamedTuple

from hardpoint_plugins.ui import Audience, Effect, Mark, Message
from hardpoint_plugins.world import Side, Unit, World


class Addressee(NamedTuple):
    """One player, one side, or with neither everyone."""

    side: Side | None
    player: str | None = None
    unit: Unit | None = None
    """The player's, unless they have none."""


def addressee(world: World, shown: Message | Mark | Effect) -> Addressee | None:
    """Nothing if its player is on another side than it is for."""
    if shown.player is None:
        return Addressee(shown.side)
    unit = world.player(shown.player)
    side = world.player_side(shown.player) or "neutral"
    sees = Audience(shown.side, shown.player).includes(shown.player, side)
    return Addressee(side, shown.player, unit) if sees else None


def only_in_host(world: World, name: str | None) -> bool:
    """Whether that is a unit which the game does not have. Players would find empty ground there."""
    return name is not None and not world.is_mirrored(name) and world.unit(name) is not None
