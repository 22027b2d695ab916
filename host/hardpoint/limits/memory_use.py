"""How much memory a running mod holds."""

from __future__ import annotations

import gc
import sys
from collections import deque
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hardpoint.mods.version import Version


_CONTAINERS = (dict, list, tuple, set, frozenset, deque)


def memory_held(version: Version) -> int:
    """A Lua mod's heap. Python mods share one, so theirs is an estimate: the data in `state` and in their globals."""
    if (heap := version.runtime.memory_bytes()) is not None:
        return heap
    modules = {
        name: vars(module)
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType and vars(module).get("__file__") in version.owner.errors.files
    }
    pending = [value for names in modules.values() for name, value in names.items() if not name.startswith("__")]
    pending.append(version.hp.state)
    seen: set[int] = set()
    total = 0
    while pending:
        value = pending.pop()
        if id(value) not in seen and not callable(value) and not isinstance(value, ModuleType):
            seen.add(id(value))
            total += sys.getsizeof(value, 0)
            # Any other object may lead to the whole host.
            if isinstance(value, _CONTAINERS) or type(value).__module__ in modules:
                pending += gc.get_referents(value)
    return total
