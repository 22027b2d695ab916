"""Puts the world back as it was, when the start of a mod that changed it fails."""

from collections.abc import Callable
from functools import partial
from typing import Any

from hardpoint import PluginHandle


class Rollback:
    def __init__(self, hp: PluginHandle) -> None:
        self.afterwards: list[Callable[[], None]] = []
        """These bring up to date whatever is worked out from the parts that were put back."""
        self._hp = hp
        self._kept: dict[int, Callable[[], None]] = {}

    def keep(self, *parts: object) -> None:
        """Call this before changing a dict's entries or an object's fields."""
        if not self._hp.a_mod_is_starting:
            return
        if not self._kept:
            self._hp.if_start_fails(self._put_back)
            self._hp.defer(self._kept.clear)
        for part in parts:
            if id(part) not in self._kept:
                self._kept[id(part)] = _restorer(part)

    def _put_back(self) -> None:
        for restore in self._kept.values():
            restore()
        self._kept.clear()
        for step in self.afterwards:
            step()


def _restorer(part: Any) -> Callable[[], None]:
    if isinstance(part, dict):
        return partial(_refill, part, dict(part))
    names = getattr(part, "__slots__", None) or vars(part)
    return partial(_set_fields, part, {name: getattr(part, name) for name in names})


def _refill(entries: dict[Any, Any], before: dict[Any, Any]) -> None:
    entries.clear()
    entries.update(before)


def _set_fields(part: object, before: dict[str, object]) -> None:
    for name, value in before.items():
        setattr(part, name, value)
