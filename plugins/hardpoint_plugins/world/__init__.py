"""The world: units, players and zones. Other plugins import only what is named here."""

from hardpoint_plugins.world.records import (
    Group,
    Kind,
    Metres,
    Name,
    PlayerJoined,
    PlayerLeft,
    Point,
    Position,
    Scenario,
    Side,
    Unit,
    UnitDestroyed,
    UnitFilter,
    UnitSpawned,
    UnitSpec,
    Waypoint,
    Zone,
)
from hardpoint_plugins.world.service import World
from hardpoint_plugins.world.terrain import Terrain
from hardpoint_plugins.world.terrain.grid import Grid

__all__ = [
    "Grid",
    "Group",
    "Kind",
    "Metres",
    "Name",
    "PlayerJoined",
    "PlayerLeft",
    "Point",
    "Position",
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
    "Zone",
]
