"""What one mod may use."""

from typing import Annotated

from msgspec import Meta

from hardpoint.core.records import Record

_Amount = Annotated[float, Meta(gt=0, le=1e6)]
_Count = Annotated[int, Meta(gt=0)]


class Limits(Record, frozen=True):
    """The table `host.limits`, or `host.mod_limits.<id>` for one mod."""

    frame_ms: _Amount = 100
    """A mod's time in one frame, including the services that it calls."""
    start_seconds: _Amount = 10
    """The time for its start."""
    memory_mib: _Amount = 64
    """A Lua mod's live memory."""
    possessions: _Count = 20_000
    """Of each kind: timers, handlers, systems, and whatever plugins hold for the mod."""
    events_per_frame: _Count = 10_000
    """Events that it emits."""
    log_lines_per_second: _Count = 2_000
    """Further lines are dropped, and the mod runs on."""
