"""A Python mod's `hp`, which its threads may use too."""

import functools
from collections.abc import Callable
from threading import get_ident
from typing import Any

from hardpoint.core.ownership import Handle
from hardpoint.core.systems.schedule import System
from hardpoint.handle import Mod

_TOUCH_NOTHING_SHARED = ("now", "random")


def share_with_threads(hp: Mod) -> None:
    """Make each member of `hp`, and of all that it returns, wait for its turn."""
    runner, owner = hp._kernel.runner, hp._owner
    turns, lenders = runner.turns, runner.turns.lenders

    def in_turn(function: Callable[..., Any], harmless: bool = False) -> Callable[..., Any]:
        def call(*args: Any, **named: Any) -> Any:
            if lenders or turns.holder != get_ident():
                result = runner.call_in_turn(owner, functools.partial(function, *args, **named), harmless)
            else:
                result = function(*args, **named)
            if isinstance(result, Handle):
                share(result)
            return result

        return call

    def share(result: Handle) -> None:
        if cancel := getattr(result, "_cancel", None):
            result._cancel = in_turn(cancel)
        if isinstance(result, System):
            result.add, result.remove = in_turn(result.add), in_turn(result.remove)

    hp._call_service = in_turn(hp._call_service)
    for name, member in vars(Mod).items():
        if callable(member) and not name.startswith("_") and name not in _TOUCH_NOTHING_SHARED:
            method = getattr(hp, name)
            setattr(hp, name, functools.wraps(method)(in_turn(method, harmless=name in ("log", "warn"))))
