"""Follows the game's flags that mods or conditions read."""

import math
from collections.abc import Callable, Iterator

from hardpoint_plugins.world import facts

FLAGS_AT_ONCE = 50


class Flags:
    def __init__(self, hook_is_new: Callable[[], bool]) -> None:
        self._hook_is_new = hook_is_new
        """An older hook reads no flags."""
        self._heard: dict[str, float] = {}
        self._unasked: list[str] = []

    def watch(self, name: str) -> None:
        if name not in self._heard:
            self._heard[name] = 0
            self._unasked.append(name)

    def hear(self, name: str, value: str) -> facts.Flagged:
        if not math.isfinite(number := float(value)):
            raise ValueError(f"the flag {name} is {value}")
        self._heard[name] = number
        return facts.Flagged(name, number)

    def new_round(self) -> None:
        self._heard = dict.fromkeys(self._heard, 0)

    def start_over(self) -> None:
        self._unasked = list(self._heard)

    def commands(self) -> Iterator[tuple[str, str, str]]:
        for _ in range(min(len(self._unasked), FLAGS_AT_ONCE) if self._hook_is_new() else 0):
            name = self._unasked.pop()
            yield "follow", name, repr(self._heard[name])
