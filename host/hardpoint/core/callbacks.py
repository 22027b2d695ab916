"""Functions that cross between mods."""

from collections.abc import Callable
from functools import partial
from threading import get_ident
from typing import Any

from hardpoint.core.errors import BadValue
from hardpoint.core.ownership import Handle, Owner
from hardpoint.core.runner import Runner
from hardpoint.core.values.shapes import share


class Callback:
    """A function in another mod's hands. It runs as the mod that wrote it, and its errors are that mod's.

    It gives None once it has failed, been revoked, or outlived its mod.
    """

    __slots__ = ("_function", "_handling", "_owner", "_runner")

    def __init__(self, runner: Runner, owner: Owner, function: Callable[..., Any], handling: str | None = None) -> None:
        self._handling = handling
        self._runner = runner
        self._owner = owner
        self._function: Callable[..., Any] | None = function

    def __call__(self, *args: Any) -> Any:
        turns = self._runner.turns
        if turns.lenders or turns.holder != get_ident():
            return self._runner.call_in_turn(self._owner, partial(self._call, args))
        return self._call(args)

    def _call(self, args: tuple[Any, ...]) -> Any:
        owner, function = self._owner, self._function
        if function is None or not owner.alive:
            self._function = None
            return None
        if self._runner.current.limits:
            self._runner.check()
        try:
            copies = [share(argument) for argument in args]
        except BadValue as error:
            raise error.inside("a callback's argument") from None
        try:
            return _result(self._runner.call(owner, function, copies))
        except BaseException as error:
            self._runner.fail(owner, error, function, self._handling)
            return None

    def revoke(self) -> None:
        self._function = None


def _result(value: object) -> Any:
    try:
        # `lambda: hp.after(...)` returns a handle without meaning to.
        return None if isinstance(value, Handle) else share(value)
    except BadValue as error:
        raise error.inside("the callback's result") from None
