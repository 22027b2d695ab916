"""What other plugins may do to the world, beyond what a mod may."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple

from hardpoint_plugins.world.dispatcher import Dispatcher
from hardpoint_plugins.world.orders import Order
from hardpoint_plugins.world.people import People
from hardpoint_plugins.world.records import Bullseye, UnitSpec, Weapon
from hardpoint_plugins.world.rulebook import Rulebook
from hardpoint_plugins.world.source import SourceStatus, Tell
from hardpoint_plugins.world.state import Flag, Remains


class WorldAccess(NamedTuple):
    """What the `join_world` hook is given."""

    tell: Tell
    """Tells a fact as the simulation would."""
    give: Callable[[Order, str], None]
    """Gives an order that is about no one unit, on behalf of that mod."""
    weapons: Callable[..., tuple[Weapon, ...]]
    """Those in flight, oldest first. With `simulated_only=True`, a game's or a recording's are left out."""
    revision: Callable[[], int]
    """A number that stays the same for as long as units and zones do nothing but move."""
    fine_revision: Callable[[], int]
    """Likewise, but it also changes with any unit's course or any flag."""
    source_status: Callable[[], SourceStatus | None]
    """None unless the source is live."""
    on_behalf_of: Callable[[str], AbstractContextManager[None]]
    """Within it, `world` calls count as that mod's."""
    skip: Callable[[float, Iterable[str] | None], None]
    """Moves those units, or with None the whole simulation, on by that many seconds."""
    remains: Callable[[str], Remains | None]
    """What is known of a unit that has gone."""
    is_present: Callable[[str], bool]
    """Whether a unit is live, or yet to come."""
    flags: Mapping[str, Flag]
    knows_all_names: bool
    """False with a recording or a live game, whose units and zones come later."""
    has_own_flags: bool
    """Whether a game or a mission file is the source, whose triggers and scripts may set flags."""
    keeps_time: bool
    before_spawn: Callable[[Callable[[str], None]], None]
    """Has a function called with the name of each unit that `world.spawn` is about to add."""
    bullseyes: Callable[[], tuple[Bullseye, ...]]
    orders: Dispatcher
    """Whether the game `is_live`, what it `permits`, and what is `awaited` from it."""
    virtual_units: Callable[[], list[UnitSpec]]
    """Those in `mission.toml`, and the live ones that are `virtual`."""
    people: People
    rules: Rulebook
