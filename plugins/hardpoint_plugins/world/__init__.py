"""The world: units, players and zones. Other plugins import only what is named here."""

from hardpoint_plugins.world.mirror import Feed, Mirror
from hardpoint_plugins.world.records import (
    Fate,
    Group,
    Kind,
    Metres,
    Name,
    PlayerJoined,
    PlayerLeft,
    Point,
    Position,
    RoundStarted,
    Scenario,
    Side,
    Unit,
    UnitDestroyed,
    UnitFilter,
    UnitSpawned,
    UnitSpec,
    Waypoint,
    WorldEnded,
    Zone,
)
from hardpoint_plugins.world.service import RouteOptions, World
from hardpoint_plugins.world.terrain import Terrain
from hardpoint_plugins.world.terrain.grid import Grid

__all__ = [
    "Fate",
    "Feed",
    "Grid",
    "Group",
    "Kind",
    "Metres",
    "Mirror",
    "Name",
    "PlayerJoined",
    "PlayerLeft",
    "Point",
    "Position",
    "RoundStarted",
    "RouteOptions",
    "Scenario",
    "Side",
    "Terrain",
    "Unit",
    "UnitDestroyed",
    "UnitFilter",
    "UnitSpawned",
    "UnitSpec",
    "Waypoint",
    "World",
    "WorldEnded",
    "Zone",
]
