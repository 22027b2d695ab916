"""The `[console]` table."""

from typing import Annotated

from msgspec import Meta

from hardpoint import Record
from hardpoint_plugins.world import Side


class ConsoleSettings(Record, frozen=True):
    enabled: bool | None = None
    """By default, on when the host runs in real time."""
    host: str = "127.0.0.1"
    """The address to listen on."""
    port: Annotated[int, Meta(ge=0, le=65535)] = 8750
    """A taken port moves to a free one."""
    allowed_hosts: tuple[str, ...] = ()
    """Names by which it may be reached, besides `localhost` and plain addresses."""
    passwords: dict[Side, str | int] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """Each lets that side's controllers in; a side without one is closed."""
    token: str | None = None
    """A lasting admin token, in place of a new one for each run: 16 or more letters, digits, `-` or `_`."""
    zones: dict[Side, tuple[str, ...]] = {}  # noqa: RUF012
    """The fixed zones that each side's controllers see, by name. `*` stands for any text."""
