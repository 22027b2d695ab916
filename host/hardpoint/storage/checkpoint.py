"""The stored form of a checkpoint. It holds the states of mods that do not persist, until a live game's round ends."""

from collections.abc import Mapping

import msgspec
import zstandard

from hardpoint.core.errors import HardpointError
from hardpoint.state.memory import Row
from hardpoint.storage.database import ROUND

FORMAT = 1


class SavedMod(msgspec.Struct):
    random: bytes
    state: Row | None
    """None if it is kept with the persistent states."""
    started_at: float | None
    """For a journal, whose replay keeps the mod's timers in step."""


class Checkpoint(msgspec.Struct):
    round: str
    ticks: int
    tick_rate: float
    mods: dict[str, SavedMod]
    parts: dict[str, bytes]
    """By plugin."""


def as_row(packed: bytes) -> Row:
    return Row(FORMAT, zstandard.compress(packed, 1))


def from_row(row: Row) -> tuple[bytes, Checkpoint]:
    """Packed, and decoded. Raises `HardpointError` if it cannot be read."""
    if row.version > FORMAT:
        raise HardpointError("a newer Hardpoint saved it")
    try:
        packed = zstandard.decompress(row.data)
        return packed, msgspec.msgpack.decode(packed, type=Checkpoint)
    except (msgspec.DecodeError, zstandard.ZstdError) as error:
        raise HardpointError(str(error)) from None


def states_in_round(rows: Mapping[str, Row]) -> dict[str, Row]:
    try:
        return {id: each.state for id, each in from_row(rows[ROUND])[1].mods.items() if each.state}
    except (KeyError, HardpointError):  # a host goes on from no such round
        return {}


def round_with(rows: Mapping[str, Row], mod: str, state: Row) -> Row:
    _, checkpoint = from_row(rows[ROUND])
    checkpoint.mods[mod].state = state
    return as_row(msgspec.msgpack.encode(checkpoint))
