"""What a mod keeps from one version to the next, and from one run to the next."""

import copy
import random
from dataclasses import dataclass
from typing import NamedTuple

from hardpoint.state.nodes import EMPTY


class Row(NamedTuple):
    version: int
    """The highest given to `hp.migrate`."""
    data: bytes
    """As `hardpoint.state.nodes` has it."""


NO_STATE = Row(0, EMPTY)


@dataclass
class ModMemory:
    random: random.Random
    data: bytes = EMPTY
    """Its `state`, frozen."""
    version: int = 0
    """The highest version given to `hp.migrate`."""
    fresh: bool = True
    migrating: bool = False
    """A migration began and has not finished."""
    migrated: bool = False
    """The running code has run a migration."""
    expected: int = 0
    """The highest version that the running code has given to `hp.migrate`."""

    @classmethod
    def new(cls, seed: int, id: str) -> "ModMemory":
        return cls(random.Random(f"{seed}:{id}"))

    @property
    def row(self) -> Row:
        return Row(self.version, self.data)

    def copy(self) -> "ModMemory":
        return ModMemory(copy.copy(self.random), self.data, self.version, self.fresh)
