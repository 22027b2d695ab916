"""The hooks by which other plugins give the world a source, and work on it."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from hardpoint import hookspec
from hardpoint_plugins.world.access import WorldAccess
from hardpoint_plugins.world.facts import Fact
from hardpoint_plugins.world.mirror import Feed
from hardpoint_plugins.world.records import Kind, Scenario
from hardpoint_plugins.world.source import Source
from hardpoint_plugins.world.terrain import Terrain


class GameProfile(NamedTuple):
    """Where a game differs from the usual."""

    roles: Collection[str] = ()
    """Those that it gives by itself, which need no line in `[world.roles]`."""
    ignores_case: bool = False
    """Whether it takes a player's name in any case for the same player."""
    has_flags: bool = True


class WorldHooks:
    @hookspec(firstresult=True)
    def open_world_source(self, source: str) -> Scenario | Source | Feed | None:
        """Open `source`, a file's full path or a URL. Return None if it is not of this plugin's kind."""

    @hookspec(firstresult=True)
    def default_terrain(self) -> Terrain | None:
        """The ground for a mission that names none. Called after `open_world_source`."""

    @hookspec(firstresult=True)
    def attributes_of_type(self, type: str, kind: Kind) -> tuple[str, ...] | None:
        """For a unit in `[[world.units]]` that lists none. Return None for a type that is not known."""

    @hookspec
    def declared_calls(self) -> Mapping[str, bool] | None:
        """A game's own calls, which `[world.allow]` may name. For each, whether it only reads."""

    @hookspec
    def game_profile(self, source: str) -> GameProfile | None:
        """How that source's game differs. Return None for another plugin's game. `source` may be empty."""

    @hookspec
    def use_terrain(self, terrain: Terrain) -> None:
        """The ground itself, for work on whole arrays. Called as `world` starts, and when a source changes it."""

    @hookspec
    def join_world(self, world: WorldAccess) -> None:
        """For a plugin that adds to the simulation, or shows all of it. Called once, as `world` starts."""

    @hookspec
    def hear_fact(self, fact: Fact) -> bool | None:
        """A fact that is not about the world itself: a player's chat, click, mark or laser, the clock, a new round.

        Return True for a click that pressed an entry.
        """
