"""A metatable holds code, so it cannot be kept with the state. Each version must set it again."""

import json
import re

from hardpoint.core.errors import HardpointError, Item, Key
from hardpoint.state.nodes import Node, Paths


def check_metatables(nodes: list[Node], version: int) -> None:
    """`nodes` are the state after a start. The detail of a table that has lost its metatable is false."""
    lost = [number for number, node in enumerate(nodes) if node[1] is False]
    if not lost:
        return
    paths = Paths(nodes)
    keys, parent = paths.to(lost[0]), paths.parents[lost[0]][0]
    line = f"setmetatable({_in_lua(keys)}, ITS_METATABLE)"
    if parent and sum(paths.parents[each][0] == parent for each in lost) > 1:
        line = f"for _, each in pairs({_in_lua(keys[:-1])}) do setmetatable(each, ITS_METATABLE) end"
    others = f", and so had {len(lost) - 1:,} more of its tables" if len(lost) > 1 else ""
    raise HardpointError(
        f"{_in_lua(keys)} had a metatable{others}. A reload or restart cannot keep one, so set it again as the mod "
        f"starts: `{line}`. If it needs none any more, add `hp.migrate({version + 1}, function() end)`."
    )


def _in_lua(keys: list[Key]) -> str:
    def spell(key: Key) -> str:
        if isinstance(key, str) and re.fullmatch(r"[A-Za-z_]\w*", key, re.ASCII):
            return f".{key}"
        return f"[{key + 1 if isinstance(key, Item) else json.dumps(key, ensure_ascii=False)}]"

    return "hp.state" + "".join(map(spell, keys))
