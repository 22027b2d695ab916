"""The settings of a game that has a bridge."""

from typing import Annotated

from msgspec import Meta

from hardpoint import Record
from hardpoint_plugins.world import Kind, Name, Side


class Entity(Record, frozen=True):
    """What an entity of the game is, as a unit."""

    side: Side = "neutral"
    kind: Kind = "vehicle"
    attributes: tuple[Name, ...] = ()


class GameSettings(Record, frozen=True):
    secret: str | None = None
    """Of the game's bridge. Its installer prints it."""
    side: Side = "blue"
    """Of each player who is not in `players`."""
    players: dict[Name, Side] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """Players' sides, by name."""
    entities: dict[Name, Entity] = {}  # noqa: RUF012
    """The game's entities that count as units, by name. A final `*` matches anything, and the closest name wins."""
    terrain_radius: Annotated[float, Meta(ge=0, le=1000)] = 128
    """How far around each player the ground is sampled; 0 samples none."""

    def for_the_game(self) -> dict[str, object]:
        """What goes with the rules, since the game must know it while the host is away."""
        return {"side": self.side, "entities": {name: each.side for name, each in self.entities.items()}}


class BridgeSettings(GameSettings, frozen=True):
    apis: tuple[str, ...] = ()
    """Files that declare a game's own calls and events. DCS's and Luanti's need no listing."""


def entity_of(settings: GameSettings, type: str) -> Entity:
    patterns = [name for name in settings.entities if name.endswith("*") and type.startswith(name[:-1])]
    return settings.entities.get(type) or settings.entities.get(max(patterns, key=len, default="")) or Entity()
