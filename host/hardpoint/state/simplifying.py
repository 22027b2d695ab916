"""A state for readers that have only lists and maps: Lua, and JSON."""

import math
from typing import Any

from hardpoint.core.errors import key_path
from hardpoint.state.nodes import KEYED, LISTED, UNKEPT, Node, Paths, pairs_of
from hardpoint.state.thawing import thaw_each

_SIMPLE = ("map", "list", "sequence")
DEEPEST_SHOWN = 200


def simplified(nodes: list[Node]) -> list[Node]:
    """Any container becomes a map or a list, and any other value of Python's its text."""
    if all(node[0] in _SIMPLE or node[0] == UNKEPT for node in nodes):
        return nodes
    values = thaw_each(nodes)
    nodes = [[*n[:2], *_named_contents(n[2:])] if n[0] == "object" else n for n in nodes]

    def simple(part: Any) -> Any:
        if type(part) is not list or nodes[part[0]][0] in KEYED | LISTED:
            return part
        value = values[part[0]]
        is_number = nodes[part[0]][0] == "numpy" and not value.shape and value.dtype.kind in "biuf"
        return value.tolist() if is_number else str(value)

    return [
        node if node[0] not in KEYED | LISTED else [_simple_kind(node), node[1] is True, *map(simple, node[2:])]
        for node in nodes
    ]


def _named_contents(items: list[Any]) -> list[Any]:
    return ["contents" if part is None and at % 2 == 0 else part for at, part in enumerate(items)]


def _simple_kind(node: Node) -> str:
    return str(node[0]) if node[0] in _SIMPLE else "map" if node[0] in KEYED else "list"


def as_json_data(nodes: list[Node]) -> object:
    """What is kept under two keys is spelt out under the first, and named under the other."""
    nodes = simplified(nodes)
    paths, spelt = Paths(nodes), {0}

    def spell(number: int, depth: int) -> object:
        items = [(key, part(item, (number, key), depth)) for key, item in pairs_of(nodes[number])]
        if nodes[number][0] != "map":
            return [item for _, item in items]
        keys = [part(key, None, depth) for key, _ in items]
        return {k if isinstance(k, str | int) else str(k): item for k, (_, item) in zip(keys, items, strict=True)}

    def part(value: Any, place: object, depth: int) -> object:
        if isinstance(value, bytes) or (isinstance(value, float) and not math.isfinite(value)):
            return str(value)
        if type(value) is not list:
            return value
        (number,) = value
        parent, key = paths.parents[number]
        belongs_here = number not in spelt and ((parent, key) == place or str(key).startswith("("))
        if len(nodes[number]) > 2 and not (belongs_here and depth < DEEPEST_SHOWN):
            return f"<{key_path(['state', *paths.to(number)])}>"
        spelt.add(number)
        return spell(number, depth + 1)

    return spell(0, 0)
