"""One mod's saved state."""

from typing import NamedTuple

from hardpoint.state.nodes import EMPTY


class Row(NamedTuple):
    version: int
    """The highest given to `hp.migrate`."""
    data: bytes
    """As `hardpoint.state.nodes` has it."""


ROUND = "host/round"
"""The id of the row that holds a checkpoint, and no mod's state."""
NO_STATE = Row(0, EMPTY)
