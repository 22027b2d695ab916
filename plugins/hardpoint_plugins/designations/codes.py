"""Laser codes."""

import functools
import re
from collections.abc import Container, Sequence

from hardpoint import HardpointError, Holdings, PluginHandle

Code = int | str


@functools.lru_cache(maxsize=4)
def diallable(lowest: int, highest: int) -> tuple[int, ...]:
    return tuple(code for code in range(lowest, highest + 1) if set(str(code)) <= set("12345678"))


def read_code(code: Code) -> int:
    if type(code) is int and 1000 <= code <= 9999:
        return code
    if re.fullmatch(r"[1-9][0-9]{3}", str(code).strip()):
        return int(code)
    raise HardpointError(f"a laser code has four digits, such as 1688; {str(code)[:20]!r} is not one.")


class CodePool:
    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._taken: Holdings[int, bool] = hp.holdings("laser codes")
        self._next = 0

    def take(self, codes: Sequence[int], in_use: Container[int]) -> int:
        # In rotation, so that a code just given up is the last to be given out again.
        for _ in codes:
            index = self._next % len(codes)
            code, self._next = codes[index], index + 1
            if code not in self._taken and code not in in_use:
                self._taken.put(code, True)
                return code
        raise HardpointError(
            f"all {len(codes)} laser codes that aircraft can dial are taken. "
            "Reuse one, or hand one back with release_code. "
            "The settings designations.lowest_code and highest_code give the range."
        )

    def release(self, code: int) -> bool:
        return code in self._taken and self._taken.holder(code) == self._hp.caller() and bool(self._taken.remove(code))
