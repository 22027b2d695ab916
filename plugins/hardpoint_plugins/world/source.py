"""What the world runs on: the simulation, a recording or a live game."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Literal, NamedTuple

from hardpoint import Record
from hardpoint_plugins.world.facts import Fact
from hardpoint_plugins.world.orders import Order
from hardpoint_plugins.world.records import Bullseye, Scenario, UnitSpec, Weapon
from hardpoint_plugins.world.state import Flag, Remains

if TYPE_CHECKING:
    from hardpoint_plugins.world.dispatcher import Dispatcher

Tell = Callable[[Fact], None]
"""Applies a fact to the world at once."""
SourceState = Literal["running", "paused", "loading", "down"]


class Source:
    """Tells the world facts, and takes the orders that it can carry out."""

    scenario = Scenario()
    """What is there at the start."""
    accepts: Collection[str] = ()
    """The `world` calls whose orders it takes."""
    tells: Collection[str] = ()
    """The world's events that it can cause, for the table in the docs."""
    keeps_time = False
    """Whether it tells `Clock` facts, which mission time then follows."""
    state: SourceState | None = None
    """A live game keeps this up to date, for the admin. None for a source that is not live."""
    problem = ""
    """Why it is down."""

    def advance(self, tell: Tell) -> None:
        """Called as the world starts, and then first on every tick. It must not wait."""

    def watch_flag(self, name: str) -> None:
        """Something reads this flag, so tell `Flagged` now and whenever it changes."""

    def take(self, order: Order, mod: str) -> None:
        """Carry out an order that it accepts. A game answers later, with facts or with `Refused`."""
        raise NotImplementedError


class SourceStatus(Record, frozen=True):
    """How a live source is doing."""

    address: str
    state: SourceState
    problem: str

    @property
    def up(self) -> bool:
        """An empty server pauses by itself, so a pause is no fault."""
        return self.state in ("running", "paused")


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
    source_status: Callable[[], SourceStatus | None]
    """None unless the source is live."""
    on_behalf_of: Callable[[str], AbstractContextManager[None]]
    """Within it, `world` calls count as that mod's."""
    skip: Callable[[float, Iterable[str] | None], None]
    """Moves those units, or with None the whole simulation, on by that many seconds."""
    remains: Callable[[str], Remains | None]
    """What is known of a unit that has gone."""
    flags: Mapping[str, Flag]
    knows_all_names: bool
    """False with a recording or a live game, whose units and zones come later."""
    keeps_time: bool
    before_spawn: Callable[[Callable[[str], None]], None]
    """Has a function called with the name of each unit that `world.spawn` is about to add."""
    bullseyes: Callable[[], tuple[Bullseye, ...]]
    orders: "Dispatcher"
    """Whether the game `is_live`, what it `permits`, and what is `awaited` from it."""
    own_units: tuple[UnitSpec, ...]
    """Those in `mission.toml`."""
