"""Runs one version of a Lua mod, by passing its `hp` calls to the same handle that a Python mod has."""

import re
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hardpoint.core.errors import BadValue, HardpointError, Place, ScriptError, suggest
from hardpoint.core.kernel import Kernel
from hardpoint.core.ownership import Handle, Owner
from hardpoint.core.systems.schedule import SystemOptions
from hardpoint.core.values.plain import describe
from hardpoint.core.values.shapes import convert
from hardpoint.handle import Mod, is_optional, name_of
from hardpoint.mission.text import typing_hint
from hardpoint.runtimes.lua.border import Numbers, to_bytes
from hardpoint.runtimes.lua.errors import script_error
from hardpoint.runtimes.lua.metatables import check_metatables
from hardpoint.runtimes.lua.prompt import run_line
from hardpoint.runtimes.lua.sources import bytecode
from hardpoint.runtimes.lua.state import LuaFunction, LuaState
from hardpoint.runtimes.protocol import Code
from hardpoint.state.classes import Classes
from hardpoint.state.freezing import Slices, finish
from hardpoint.state.nodes import Frozen, Node, unpack
from hardpoint.state.simplifying import simplified

PYTHON_ONLY = ("background",)
MEMBERS = tuple(name for name in vars(Mod) if not name.startswith("_") and name not in PYTHON_ONLY)


class LuaApi(NamedTuple):
    folder: Path
    plugin: Owner


class LuaFront(NamedTuple):
    file: Path
    back: object


class LuaShared:
    """What all of one host's Lua mods have in common."""

    def __init__(self) -> None:
        self.apis: dict[str, LuaApi] = {}
        self.fronts: dict[str, LuaFront] = {}
        """By the name of the service."""
        self.last_event: list[Any] = [None, ()]
        """The latest event to reach Lua, with its scalars, so that it is flattened once for all mods."""


class LuaRuntime:
    def __init__(self, code: Code, owner: Owner, hp: Mod, kernel: Kernel, shared: LuaShared) -> None:
        self._kernel, self._owner, self._hp = kernel, owner, hp
        self._scripts, self.shown, self._api = code.scripts, dict(code.shown), shared.apis.get(code.api or "")
        self._libraries = code.libraries.keys()
        self._warnings: list[str] = []
        self._on_print: Callable[[str], object] | None = None
        if code.api and self._api is None:
            problem = f"no plugin offers the api '{code.api}'. {suggest(code.api, shared.apis)}"
            raise ScriptError(problem, Place(code.shown[(code.scripts or list(code.shown))[0]]))
        borrowed = self._library_files(code)
        self._modules = [name[: -len(".lua")].replace("/", ".") for name in (*code.sources, *borrowed)]
        api_folder = self._api.folder if self._api else None
        self._fronts, operations = shared.fronts, self._operations()
        fronts = {service: front.file for service, front in shared.fronts.items()}
        self.state = LuaState(
            code.lua_version, kernel.runner, owner, self.shown, operations, shared.last_event, api_folder, fronts
        )
        for name, source in code.sources.items():
            try:
                self.state.add_file(name, source)
            except ScriptError as error:
                # Libraries ship files for other versions of Lua, and choose among them as they load.
                other = "5.4" if code.lua_version == "5.1" else "5.1"
                if name not in code.scripts and bytecode(other, to_bytes(source)):
                    self._warnings.append(
                        f"{error.place}: this file is not Lua {code.lua_version}, so it cannot be required "
                        f'({error.problem}). If the mod needs it, set lua = "{other}" in mod.toml.'
                    )
                    continue
                self.state.close()
                hint = typing_hint(source, error.place and error.place.line)
                raise ScriptError(f"{error.problem.rstrip('.')}.{hint}", error.place) from None
        for name, source in borrowed.items():
            self.state.add_file(name, source, from_library=True)

    def start(self, state: list[Node]) -> None:
        hp = self._hp
        for warning in self._warnings:
            hp.warn(warning)
        self.state.arm()
        has_api, replaying = self._api is not None, self._kernel.door.playback is not None
        self.state.send((has_api, replaying, self._scripts, hp.id, hp.dry, hp.settings), simplified(state))
        self.state.ask(b"start")
        if any(node[1] is True for node in state):
            if not hp._memory.migrated and self.state.trusted(b"lacks_metatables"):
                check_metatables(unpack(self.freeze().data), hp._memory.version)
            self.state.trusted(b"forget_metatables")

    def freeze(self) -> Frozen:
        return finish(self.freeze_in_slices())

    def freeze_in_slices(self) -> Slices:
        return self.state.freeze_in_slices()

    def classes(self) -> Classes:
        return Classes()

    def check_size_in_slices(self) -> Generator[None, None, None]:
        return self.state.check_size_in_slices()

    def evaluate(self, code: str, on_print: Callable[[str], object] | None) -> str:
        self._on_print = on_print
        try:
            return run_line(self._kernel, self._owner, self.state, code)
        finally:
            self._on_print = None

    def fingerprint(self) -> bytes:
        return bytes(self.state.unguarded(self.state.module("fingerprint")["take"]))

    def memory_bytes(self) -> int | None:
        return self.state.memory_used()

    def close(self) -> None:
        self.state.close()

    def _library_files(self, code: Code) -> dict[str, str]:
        """Each as if it were in a folder named for its library. The mod's own file of that name comes first."""
        own, found = {name.lower() for name in code.sources}, {}
        for id, library in code.libraries.items():
            for name, source in library.sources.items():
                if (path := f"{id}/{name}").lower() not in own:
                    found[path], self.shown[path] = source, library.shown[name]
        return found

    def _operations(self) -> dict[bytes, Callable[..., Any]]:
        hp = self._hp
        operations: dict[str, Callable[..., Any]] = {
            **{name: _member(hp, name) for name in ("emit", "provide", "caller")},
            "log": partial(self._write, hp.log),
            "warn": partial(self._write, hp.warn),
            **{name: _member(hp, name, quiet=True) for name in ("migrate", "on", "after", "every", "own")},
            "now": lambda *_: hp.now(),
            "wall_time": lambda *_: hp.wall_time(),
            "random": lambda *_: hp.random(),
            "empty_list": lambda *_: hp.empty_list(),
            "reseed": lambda seed: hp._memory.random.seed(f"{hp.id}:{convert(seed, float, 'randomseed: seed')}"),
            "use": lambda name, options: hp.use(name, options) is not None and name,
            "api_use": self._use_for_api,
            "api_alarm": lambda function: _Alarm(self._kernel, self._owner, function).set,
            "service": self._service,
            "service_without_result": self._service_without_result,
            "has_front": lambda service: service in self._fronts,
            "front": self._ask_for_front,
            "system": self._system,
            "find_system": self._find_system,
            "forget_guest": lambda name, guest: self._kernel.systems.guests.forget(f"{hp.id}.{name}", guest),
            "call": lambda id, *args: self.state.border.lent[id](*args),
            "cancel": lambda id: self.state.border.lent[id].cancel(),
            "report": self._report,
            "unrepeatable": self._unrepeatable,
            "no_such_member": self._no_such_member,
            "no_such_module": self._no_such_module,
        }
        return {name.encode(): operation for name, operation in operations.items()}

    def _write(self, log: Callable[[str], None], text: str) -> None:
        if not ((playback := self._kernel.door.playback) and playback.at_prompt):  # the record has no such event
            log(text)
        if self._on_print:
            self._on_print(text)

    def _use_for_api(self, name: object, options: object) -> str | None:
        assert self._api
        name, optional = name_of("use: name", name), is_optional("use", options)
        return self._kernel.services.find_for_api(self._api.plugin, self._owner, name, optional)

    def _service(self, service: str, name: str, *args: Any) -> Any:
        return self._kernel.services.call(self._owner, service, name, args)

    def _service_without_result(self, service: str, name: str, *args: Any) -> None:
        """A result that nobody wants can cost as much to send as the call does."""
        self._service(service, name, *args)

    def _ask_for_front(self, service: str, name: str, *args: Any) -> Any:
        result = getattr(self._fronts[service].back, name)(*args)
        return Numbers(result) if type(result) is list else result

    def _system(self, name: object, job: dict[str, LuaFunction], options: object) -> Handle:
        if not isinstance(job.get("f"), LuaFunction):
            raise BadValue(f"must be a function, not {describe(job.get('f'))}", "system: the callback")
        checked = convert(options or {}, SystemOptions, "system: options")
        return Handle(self._kernel.systems.add(self._owner, name_of("system: name", name), _LuaJob(job), checked))

    def _find_system(self, name: str, options: Any) -> dict[str, Any] | None:
        system = self._hp.find_system(name, options)
        return system and {"add": system.add, "remove": system.remove, "cancel": lambda *_: system.cancel()}

    def _report(self, message: str, file: str | None, line: int | None, traceback: str) -> None:
        error = script_error(message, Place(file, line) if file else None, traceback, self.shown)
        problem = f"{error.problem} (at mission time {self._hp.now():g} s)"
        self._kernel.runner.fail(self._owner, ScriptError(problem, error.place, error.traceback), len)

    def _unrepeatable(self, file: str, line: int, what: str) -> None:
        assert self._kernel.door.playback
        self._kernel.door.playback.note_unrepeatable(self._hp.id, Place(self.shown.get(file, file), line), what)

    def _no_such_member(self, name: str) -> None:
        raise HardpointError(f"hp has no member '{name}'. {suggest(name, MEMBERS)}")

    def _no_such_module(self, name: str) -> None:
        id, advice = re.split(r"[./\\]", name.lower())[0], suggest(name, ["hardpoint", *self._modules])
        if id in self._libraries:
            raise HardpointError(f"the library {id} has no Lua module '{name}'. {advice}")
        if not any(module.lower().startswith(f"{id}.") for module in self._modules):
            advice += (
                f" If {id} is a mod, it needs library = true in its mod.toml, "
                f'and this mod needs requires = {{ {id} = "*" }} in its own.'
            )
        raise HardpointError(
            f"there is no module '{name}': a mod can require only \"hardpoint\", its own files and its libraries. "
            + advice.strip()
        )


class _Alarm:
    def __init__(self, kernel: Kernel, owner: Owner, function: LuaFunction) -> None:
        self._kernel, self._owner, self._function = kernel, owner, function
        self._timer: Handle | None = None

    def set(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._kernel.timers.add(self._owner, seconds, self._ring, repeats=False)

    def _ring(self) -> None:
        self._timer = None
        if (seconds := self._function.state.ask(b"ask_with", self._function.id, self._kernel.clock.now)) is not None:
            self.set(seconds)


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
