"""Tells whether a state is over its limits, without copying it or holding a frame."""

import itertools
from collections.abc import Generator, Iterator
from typing import Any

from hardpoint.core.values.plain import MAX_DEPTH, MAX_STATE_ITEMS, MAX_TEXT_BYTES, TooBig

SLICE_VALUES = 10_000


def check(items: int, text: int) -> None:
    if items > MAX_STATE_ITEMS:
        raise TooBig(f"has more than {MAX_STATE_ITEMS:,} items; make it smaller", "state")
    if text > MAX_TEXT_BYTES:
        raise TooBig(f"holds more than {MAX_TEXT_BYTES >> 20} MiB of text", "state")


def check_in_slices(state: object) -> Generator[None, None, None]:
    """Raises `TooBig`. The state may change during the pauses, so the count is an estimate."""
    path: list[tuple[object, Iterator[Any]]] = [(None, iter([state]))]
    items = text = 0
    for step in itertools.count(1):
        value = next(path[-1][1], path)
        if value is path:
            path.pop()
            if not path:
                break
        elif isinstance(value, str):
            text += len(value)
        elif (
            isinstance(value, (dict, list, tuple))
            and len(path) <= MAX_DEPTH
            and not any(value is outer for outer, _ in path)
        ):
            items += len(value)
            check(items, text)
            path.append((value, iter([*value, *value.values()] if isinstance(value, dict) else value)))
        if step % SLICE_VALUES == 0:
            check(items, text)
            yield
    check(items, text)
