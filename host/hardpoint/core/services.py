"""Services: named sets of functions that any mod can call, in either language."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from hardpoint.core.callbacks import Callback
from hardpoint.core.errors import HardpointError, LimitExceeded, ScriptError, shorten, suggest
from hardpoint.core.faults import is_ctrl_c, locate, place_of
from hardpoint.core.holdings import Holdings
from hardpoint.core.installed import BUILT_IN
from hardpoint.core.ownership import Handle, Owner
from hardpoint.core.runner import Runner
from hardpoint.core.trial import Trial
from hardpoint.core.values.plain import describe
from hardpoint.core.values.shapes import unchecked_warning
from hardpoint.core.values.signatures import Signature


class _Function(NamedTuple):
    owner: Owner
    call: Callable[..., Any]
    signature: Signature


class _Service(NamedTuple):
    owner: Owner
    calls: dict[str, Callable[..., Any]]
    functions: dict[str, _Function]
    """Those whose annotations have been read."""


class Services:
    def __init__(self, runner: Runner, trial: Trial, warn: Callable[[Owner, str], None]) -> None:
        self.awaited: set[str] = set()
        """What a start asked for and did not get. If it failed, it is tried again when one of these is provided."""
        self.grew = False
        self._runner = runner
        self._trial = trial
        self._warn = warn
        self._provided: Holdings[str, _Service] = Holdings(trial, lambda: runner.current, "services", self._changed)
        self._functions: dict[str, dict[str, _Function]] = {}
        self._last_provider: dict[str, str] = {}

    def offers_any(self, names: set[str]) -> bool:
        return bool(names & self._functions.keys())

    def provide(self, owner: Owner, name: str, functions: object) -> None:
        """`functions` is a map of functions, or an object whose public methods are the service."""
        if name in self._provided and (holder := self._provided.holder(name)) != owner.id:
            raise HardpointError(f"the service '{name}' is already provided by {holder}; choose another name.")
        service = _Service(owner, _functions_of(name, functions), {})
        for member, call in service.calls.items():
            # A run calls few of the hundreds of built-in ones, and they need no warning. So each is read when called.
            if not str(getattr(call, "__module__", "")).startswith(BUILT_IN):
                _read(name, service, member)
        self._provided.put(name, service, owner)
        for _, function, signature in service.functions.values():
            for argument, types in signature.unchecked.items():
                where = f"{place}: " if (place := place_of(function)) else ""
                self._warn(owner, unchecked_warning(f"{where}{signature.label}: {argument}", types))

    def find(self, user: Owner, name: str, optional: bool = False) -> str | None:
        """The name, or None for an `optional` service that is not there."""
        if optional and name not in self._functions:
            return None
        self.require(name)
        if user.limits and name.startswith("_") and (plugin := self._provided._owner(name)).limits is None:
            raise HardpointError(f"the service '{name}' is private to the plugin {plugin.id}, and mods cannot use it.")
        return name

    def find_for_api(self, plugin: Owner, mod: Owner, name: str, optional: bool) -> str | None:
        """For a plugin's trusted code inside a mod. It has that plugin's private services, and no other's."""
        foreign = name.startswith("_") and name in self._provided and self._provided._owner(name) is not plugin
        return self.find(mod if foreign else plugin, name, optional)

    def require(self, name: str) -> None:
        if name in self._functions:
            return
        if self._trial.open:
            self.awaited.add(name)
        if name in self._last_provider:
            raise HardpointError(
                f"the service '{name}' is gone: {self._last_provider[name]}, which provided it, has stopped "
                "or no longer does."
            )
        public = [each for each in self._functions if not each.startswith("_")]
        raise HardpointError(f"no running mod provides the service '{name}'. {suggest(name, public)}")

    def call(self, caller: Owner, service: str, name: str, args: Sequence[Any]) -> Any:
        try:
            function = self._functions[service][name]
        except KeyError:
            function = None
        if function is None:
            self.require(service)
            function = _read(service, self._provided[service], name)
        if not caller.alive:
            caller.check_alive()
        owner, call, signature = function
        if signature.takes_callbacks:
            return self._call_with_callbacks(caller, function, args)
        checked = signature.arguments(args, None, caller.limits is None and caller is not self._runner.host)
        if signature.shares_result:  # most calls: a plugin's function, with nothing to do afterwards
            return self._runner.call(owner, call, checked, caller)
        return self._invoke(caller, function, checked)

    def _call_with_callbacks(self, caller: Owner, function: _Function, args: Sequence[Any]) -> Any:
        given: list[Callback] = []

        def wrap(value: Callable[..., Any]) -> Callback:
            function.owner.callback_givers.add(caller.id)
            if isinstance(value, Callback):  # passed on; it stays its writer's
                return value
            given.append(Callback(self._runner, caller, value, _given_to(function, args)))
            return given[-1]

        result = self._invoke(caller, function, function.signature.arguments(args, wrap, trusted=False))
        return Handle(partial(_revoke, given)) if given and result is None else result

    def _invoke(self, caller: Owner, function: _Function, args: list[Any]) -> Any:
        owner, call, signature = function
        if owner.limits is None:
            result = self._runner.call(owner, call, args, caller)
            return result if signature.shares_result else signature.result(result)
        try:
            owner.check_alive()
            return signature.result(self._runner.call(owner, call, args, caller))
        except LimitExceeded as error:
            caller.check_alive()
            self._runner.on_error(owner, error, False)
            # The program that embeds the host may end on this error, before it hears the event that names the limit.
            which = f" {error}" if caller is self._runner.host else ""
            raise HardpointError(f"{signature.label} failed: {owner.id} was stopped at a limit.{which}") from None
        except BaseException as error:
            if is_ctrl_c(error, owner):
                raise
            self._runner.on_error(owner, error, True)
            fault = locate(error, owner)
            fault = fault if fault.place else ScriptError(fault.problem, place_of(call))
            raise HardpointError(f"{signature.label} failed in {owner.id}: {fault}") from None

    def _changed(self, name: str, old: _Service | None, new: _Service | None) -> None:
        if new is None:
            del self._functions[name]
        else:
            self._functions[name] = new.functions
            self._last_provider[name] = self._provided.holder(name)
            self.grew = True


def _read(name: str, service: _Service, member: str) -> _Function:
    owner, calls, functions = service
    if member not in calls:
        raise HardpointError(f"the service '{name}' has no function '{member}'. {suggest(member, calls)}")
    signature = Signature(f"{name}.{member}", calls[member], owner.limits is None)
    return functions.setdefault(member, _Function(owner, calls[member], signature))


def _given_to(function: _Function, args: Sequence[Any]) -> str:
    """Names a callback by the call that took it: `ui.menu('Tools/Smoke')`."""
    first = args[0] if args else None
    if isinstance(first, list | tuple) and all(isinstance(part, str) for part in first):
        first = "/".join(first)
    name = repr(shorten(first, 200)) if isinstance(first, str) else "..."
    return f"{function.signature.label}({name})"


def _revoke(callbacks: list[Callback]) -> None:
    for callback in callbacks:
        callback.revoke()


def _functions_of(service: str, functions: object) -> dict[str, Callable[..., Any]]:
    if isinstance(functions, Mapping):
        found = dict(functions)
    elif functions is None or callable(functions) or isinstance(functions, str | list | tuple | int | float):
        raise HardpointError(f"provide('{service}') needs a map of functions, not {describe(functions)}.")
    else:
        public = {name: inspect.getattr_static(functions, name, None) for name in dir(functions) if name[:1] != "_"}
        found = {name: getattr(functions, name) for name, member in public.items() if inspect.isroutine(member)}
    for name, function in found.items():
        if not isinstance(name, str) or not callable(function):
            raise HardpointError(
                f"provide('{service}'): {name!r} is {describe(function)}, but a service holds only named "
                "functions. Return the value from a function instead."
            )
    return found


class ServiceHandle:
    """A service as one mod sees it. It follows its provider through reloads."""

    def __init__(self, name: str, call: Callable[[str, str, Sequence[Any]], Any]) -> None:
        self._name = name
        self._call = call

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        call, service = self._call, self._name

        def function(*args: Any, **named: Any) -> Any:
            if named:
                raise HardpointError(
                    f"{service}.{name} takes its arguments by position, as in Lua; named options go in one last dict."
                )
            return call(service, name, args)

        self.__dict__[name] = function
        return function

    def __repr__(self) -> str:
        return f"<service {self._name}>"
