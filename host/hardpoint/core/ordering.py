"""One rule for load order and system order: repeatedly take the first whose predecessors are done."""

import graphlib
import heapq
from collections.abc import Collection, Mapping


def stable_order(after: Mapping[str, Collection[str]]) -> list[str]:
    """Order the keys of `after`, which has no cycle, preferring the order they are given in."""
    names = list(after)
    index = {name: position for position, name in enumerate(names)}
    sorter = _sorter(after)
    sorter.prepare()
    ready: list[int] = []
    order = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, index[name])
        order.append(names[heapq.heappop(ready)])
        sorter.done(order[-1])
    return order


def find_cycle(after: Mapping[str, Collection[str]]) -> list[str] | None:
    """A chain such as `[a, b, a]`, in which each must come after the next."""
    try:
        _sorter(after).prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return None


def _sorter(after: Mapping[str, Collection[str]]) -> graphlib.TopologicalSorter[str]:
    known = {name: sorted(each for each in earlier if each in after) for name, earlier in after.items()}
    return graphlib.TopologicalSorter(known)
