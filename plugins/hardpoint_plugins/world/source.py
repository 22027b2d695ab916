"""What the world runs on: the simulation, a recording or a live game."""

import time
from collections.abc import Callable, Collection
from typing import Literal

from hardpoint import Record
from hardpoint_plugins.world.facts import Fact
from hardpoint_plugins.world.orders import Order
from hardpoint_plugins.world.records import Scenario

Tell = Callable[[Fact], None]
"""Applies a fact to the world at once."""
SourceState = Literal["running", "paused", "loading", "down"]
QUIET_SECONDS = 10
"""A shorter silence is only a slow frame or a slow network."""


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
    heard_at: float | None = None
    """By `time.monotonic`, when a live game last said anything, or when the wait for it began."""

    @property
    def silent_seconds(self) -> int | None:
        """None unless it has gone quiet. This is wall time, so it is for the admin, and must cause no fact or event."""
        seconds = 0 if self.heard_at is None else int(time.monotonic() - self.heard_at)
        return seconds if seconds >= QUIET_SECONDS else None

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
    silent_seconds: int | None = None

    @property
    def up(self) -> bool:
        """An empty server pauses by itself, so a pause is no fault."""
        return self.state in ("running", "paused")
