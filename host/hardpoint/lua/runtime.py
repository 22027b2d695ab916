"""Runs one version of a Lua mod, by passing its `hp` calls to the same handle that a Python mod has."""

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any

from hardpoint.core.errors import BadValue, HardpointError, Place, ScriptError, suggest
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Handle, Owner
from hardpoint.core.shapes import convert
from hardpoint.core.systems import SystemOptions
from hardpoint.core.values import describe
from hardpoint.handle import Mod, name_of
from hardpoint.lua.errors import script_error
from hardpoint.lua.state import LuaFunction, LuaState
from hardpoint.mission.text import typing_hint

MEMBERS = tuple(name for name in vars(Mod) if not name.startswith("_"))


class LuaRuntime:
    def __init__(
        self,
        kernel: Kernel,
        owner: Owner,
        hp: Mod,
        version: str,
        api: str | None,
        scripts: Sequence[str],
        sources: Mapping[str, str],
        shown: Mapping[str, str],
    ) -> None:
        self._kernel, self._owner, self._hp = kernel, owner, hp
        self._scripts, self._api, self._shown = scripts, api, shown
        if api and api not in kernel.lua_apis:
            raise ScriptError(
                f"no plugin offers the api '{api}'. {suggest(api, kernel.lua_apis)}", Place(shown[scripts[0]])
            )
        self._modules = [name[: -len(".lua")].replace("/", ".") for name in sources]
        self._state = LuaState(
            version,
            kernel.runner,
            owner,
            shown,
            self._operations(),
            kernel.last_lua_event,
            kernel.lua_apis.get(api or ""),
        )
        for name, source in sources.items():
            try:
                self._state.add_file(name, source)
            except ScriptError as error:
                self._state.close()
                hint = typing_hint(source, error.place and error.place.line)
                raise ScriptError(f"{error.problem.rstrip('.')}.{hint}", error.place) from None

    def start(self) -> None:
        hp = self._hp
        self._state.arm()
        self._state.send((self._api is not None, self._scripts, hp.id, hp.settings, hp.state))
        hp.state = {}  # from here on it lives in Lua
        self._state.ask(b"start")

    def state(self) -> object:
        try:
            return self._state.unguarded(self._state.ask, b"state", exact_text=True)
        except ScriptError as error:
            raise BadValue(error.problem.removeprefix("the value "), "state") from None

    def save_in_slices(self) -> Generator[None, None, bytes | None]:
        return self._state.save_in_slices()

    def evaluate(self, code: str) -> str:
        self._state.send((code,))
        return str(self._state.ask(b"evaluate"))

    def memory_bytes(self) -> int | None:
        return self._state.memory_used()

    def close(self) -> None:
        self._state.close()

    def _operations(self) -> dict[bytes, Callable[..., Any]]:
        hp = self._hp
        operations: dict[str, Callable[..., Any]] = {
            **{name: _member(hp, name) for name in ("log", "warn", "emit", "provide", "caller")},
            **{name: _member(hp, name, quiet=True) for name in ("migrate", "on", "after", "every", "own")},
            "now": lambda *_: hp.now(),
            "random": lambda *_: hp.random(),
            "reseed": lambda seed: hp._memory.random.seed(f"{hp.id}:{convert(seed, float, 'randomseed: seed')}"),
            "use": lambda name, options: hp.use(name, options) is not None,
            "service": self._service,
            "system": self._system,
            "find_system": self._find_system,
            "forget_guest": lambda name, guest: self._kernel.systems.guests.forget(f"{hp.id}.{name}", guest),
            "call": lambda id, *args: self._state.border.lent[id](*args),
            "cancel": lambda id: self._state.border.lent[id].cancel(),
            "report": self._report,
            "no_such_member": self._no_such_member,
            "no_such_module": self._no_such_module,
        }
        return {name.encode(): operation for name, operation in operations.items()}

    def _service(self, service: str, name: str, *args: Any) -> Any:
        return self._kernel.services.call(self._owner, service, name, args)

    def _system(self, name: object, job: dict[str, LuaFunction], options: object) -> Handle:
        if not isinstance(job.get("f"), LuaFunction):
            raise BadValue(f"must be a function, not {describe(job.get('f'))}", "system: the callback")
        checked = convert(options or {}, SystemOptions, "system: options")
        return Handle(self._kernel.systems.add(self._owner, name_of("system: name", name), _LuaJob(job), checked))

    def _find_system(self, name: str, options: Any) -> dict[str, Any] | None:
        system = self._hp.find_system(name, options)
        return system and {"add": system.add, "remove": system.remove, "cancel": lambda *_: system.cancel()}

    def _report(self, message: str, file: str | None, line: int | None, traceback: str) -> None:
        error = script_error(message, Place(file, line) if file else None, traceback, self._shown)
        problem = f"{error.problem} (at mission time {self._hp.now():g} s)"
        self._kernel.runner.fail(self._owner, ScriptError(problem, error.place, error.traceback), len)

    def _no_such_member(self, name: str) -> None:
        raise HardpointError(f"hp has no member '{name}'. {suggest(name, MEMBERS)}")

    def _no_such_module(self, name: str) -> None:
        raise HardpointError(
            f"there is no module '{name}': a mod can require only \"hardpoint\" and the files in its own folder. "
            + suggest(name, ["hardpoint", *self._modules])
        )


class _LuaJob:
    def __init__(self, functions: dict[str, LuaFunction]) -> None:
        self._functions = functions
        self.admit, self.dismiss = functions["admit"], functions["dismiss"]
        self.count, self.diagnose = functions["count"], functions["diagnose"]

    def update(self, dt: float) -> None:
        self._functions["update"].notify(dt)

    def defined_at(self) -> Place | None:
        return self._functions["f"].defined_at()


def _member(hp: Mod, name: str, quiet: bool = False) -> Callable[..., Any]:
    """A member of `hp` that, like any Lua function, takes nil for what is missing.

    The results of a `quiet` member's callbacks are never used, so they need not cross.
    """
    method = getattr(hp, name)
    parameters = method.__code__.co_varnames[1 : method.__code__.co_argcount]

    def call(*args: Any) -> Any:
        if len(args) > len(parameters):
            raise HardpointError(f"hp.{name} takes ({', '.join(parameters)}), but was given {len(args)} arguments.")
        given = [each.notify if quiet and isinstance(each, LuaFunction) else each for each in args]
        return method(*given, *[None] * (len(parameters) - len(args)))

    return call
