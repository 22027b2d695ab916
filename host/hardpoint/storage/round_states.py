"""The states of mods that do not persist, which a live game's checkpoint holds until the round ends."""

from collections.abc import Mapping
from typing import Any

import msgspec
import zstandard

from hardpoint.storage.row import ROUND, Row


def states_in_round(rows: Mapping[str, Row]) -> dict[str, Row]:
    try:
        return {id: Row(*each["state"]) for id, each in _checkpoint(rows)["mods"].items() if each["state"]}
    except (LookupError, TypeError, msgspec.DecodeError, zstandard.ZstdError):  # a host goes on from no such round
        return {}


def round_with(rows: Mapping[str, Row], mod: str, state: Row) -> Row:
    checkpoint = _checkpoint(rows)
    checkpoint["mods"][mod]["state"] = state
    return Row(rows[ROUND].version, zstandard.compress(msgspec.msgpack.encode(checkpoint), 1))


def _checkpoint(rows: Mapping[str, Row]) -> Any:
    return msgspec.msgpack.decode(zstandard.decompress(rows[ROUND].data))
