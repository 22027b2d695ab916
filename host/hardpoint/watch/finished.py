"""Tells a finished save from the first piece of a longer one, so that it need not wait as long."""

from collections.abc import Sequence
from typing import NamedTuple

ENDING_BYTES = 80


class Close(NamedTuple):
    """A file as its writer left it, by closing it or by renaming it into place."""

    size_and_time: tuple[int, int]
    by_rename: bool


def is_finished(closes: Sequence[Close], size_and_time: tuple[int, int], old: bytes, new: bytes) -> bool:
    """A close alone proves nothing, because a writer may open the file again to add more."""
    if not new or len(closes) != 1 or closes[0].size_and_time != size_and_time:
        return False
    if closes[0].by_rename:
        return True
    being_added_to = new.startswith(old)
    cut_short = len(new) < len(old) and not new.endswith(old[-ENDING_BYTES:])
    return not being_added_to and not cut_short
