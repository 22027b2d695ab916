"""Events as JSON, always written the same way."""

import json
from typing import Any

import msgspec

from hardpoint.core.events import Emitted


def as_json(data: Any) -> str:
    return json.dumps(_sorted(data))


def _sorted(data: Any) -> Any:
    """Maps get one order, since Lua 5.4 gives their keys in a different one on each run."""
    if isinstance(data, msgspec.Struct):
        return {name: _sorted(value) for name, value in msgspec.structs.asdict(data).items()}
    if isinstance(data, dict):
        return {key: _sorted(data[key]) for key in sorted(data, key=lambda key: (isinstance(key, str), key))}
    return [_sorted(item) for item in data] if isinstance(data, list | tuple) else data


def event_line(emitted: Emitted) -> str:
    return json.dumps(emitted._asdict() | {"t": round(emitted.t, 6), "data": _sorted(emitted.data)}) + "\n"
