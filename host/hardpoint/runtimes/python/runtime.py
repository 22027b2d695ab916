"""Runs one version of a Python mod."""

import contextlib
import sys
from collections import ChainMap
from collections.abc import Callable, Generator, Iterator
from functools import partial
from types import CodeType, FrameType, ModuleType

from hardpoint.core.errors import HardpointError, LimitExceeded, Place, ScriptError
from hardpoint.core.faults import locate, place_of
from hardpoint.core.ownership import Owner
from hardpoint.core.runner import Task
from hardpoint.handle import Mod
from hardpoint.hookspecs import Hooks, marked_hooks, subscribe
from hardpoint.mission.text import typing_hint
from hardpoint.runtimes.protocol import Code
from hardpoint.runtimes.python.by_name import OtherVersions, translate_names
from hardpoint.runtimes.python.imports import IMPORTER, ModImporter
from hardpoint.runtimes.python.repeatable import HOOK, Repeatable, with_hooks
from hardpoint.runtimes.python.shared_handle import share_with_threads
from hardpoint.runtimes.python.threads import MARK, Parent, follow_threads
from hardpoint.state import freezing
from hardpoint.state.classes import Classes
from hardpoint.state.nodes import Frozen, Node
from hardpoint.state.thawing import thaw


class PythonRuntime:
    def __init__(self, code: Code, owner: Owner, hp: Mod, hooks: Hooks) -> None:
        self._main = code.scripts[0] if code.scripts else None
        self._hp = hp
        self._hooks = hooks
        self._owner = owner
        repeatable = Repeatable(hp._kernel, owner.id)
        preset = {MARK: Parent(owner.id, self._thread_failed, hp._kernel.lifeline), HOOK: repeatable.stand_in_for}
        used = {id: library for id, library in code.libraries.items() if library.language == "python"}
        libraries: dict[str, ModImporter] = {}
        importer = partial(ModImporter, preset=preset, libraries=libraries, stand_in=repeatable.module)
        self._importer = importer(owner.id, _compile_all(code))
        for id, library in used.items():
            if id != owner.id and f"{id}.py" in code.sources:
                raise ScriptError(f"would hide the library {id}. Rename this file.", Place(code.shown[f"{id}.py"]))
            libraries[id] = self._importer if id == owner.id else importer(id, _compile_all(library))
        self._importers = list(dict.fromkeys([self._importer, *libraries.values()]))
        self._other_versions = OtherVersions(self._importers)
        translate_names()
        share_with_threads(hp)
        follow_threads()
        owner.errors.files = {
            each.shown[name]: text for each in (code, *used.values()) for name, text in each.sources.items()
        }

    def start(self, state: list[Node]) -> None:
        if self._main is None:  # a library may have only modules
            self._hp.state = thaw(state)
            return
        for importer in self._importers:
            importer.install()
        self._other_versions.install()
        with self._other_versions.hidden(), _advice_on_imports():
            main = self._importer.load(self._main)
            self._hp.state = thaw(state, self.classes())  # now that its classes exist, and before any hook
            subscribe(self._hp, self._hooks.read_mod(main, self._hp))
        self._warn_of_stray_hooks(main)

    def freeze(self) -> Frozen:
        return freezing.freeze(self._hp.state, self.classes())

    def freeze_in_slices(self) -> freezing.Slices:
        return freezing.freeze_in_slices(self._hp.state, self.classes())

    def check_size_in_slices(self) -> Generator[None, None, None]:
        return freezing.check_size_in_slices(self._hp.state, self.classes())

    def classes(self) -> Classes:
        roots = {"" if each is self._importer else each.mod: each.root for each in self._importers}
        return Classes(roots, self._defining, ChainMap(*(each.code for each in self._importers)), self._hp)

    def evaluate(self, code: str, on_print: Callable[[str], object] | None) -> str:
        raise HardpointError(f"{self._hp.id} is a Python mod; choose a running Lua mod.")

    def fingerprint(self) -> bytes:
        """The prompt can reach it only through its services, and those are taken to change only its state."""
        return b""

    def memory_bytes(self) -> int | None:
        """Unknown: Python mods share one heap."""
        return None

    def made(self, frame: FrameType) -> bool:
        """Whether the frame runs this version's code."""
        return frame.f_globals.get(IMPORTER) in self._importers

    def close(self) -> None:
        for importer in self._importers:
            importer.unload()
        self._other_versions.unload()

    def _defining(self, module: str, name: str) -> Iterator[ModuleType]:
        """A class that has moved to another file is still found."""
        for importer in self._importers:
            yield from importer.module_defining(module, name)
        for importer in self._importers:
            yield from list(importer.modules.values())

    def _warn_of_stray_hooks(self, main: ModuleType) -> None:
        known = set(marked_hooks(main).values())
        for importer in self._importers:
            package = "" if importer is self._importer else importer.mod
            for full_name, module in list(importer.modules.items()):
                for name, function in marked_hooks(module).items():
                    if function not in known and function.__module__ == full_name:
                        source = (package + full_name.removeprefix(importer.root)).lstrip(".") or "."
                        remedy = (
                            f"Remove its @hookimpl, and call it from the {name} in {self._main}."
                            if name in vars(main)
                            else f"Add `from {source} import {name}` to {self._main}."
                        )
                        self._hp.warn(
                            f"{place_of(function)}: {name} is not called as a hook, since only those in "
                            f"{self._main} are. {remedy}"
                        )

    def _thread_failed(self, error: BaseException, started_at: Place, name: str) -> None:
        owner, kernel = self._owner, self._hp._kernel
        if not owner.alive and isinstance(error, HardpointError | LimitExceeded):
            return  # its version has gone, and `hp` has told it so
        fault = locate(error, owner)
        report = partial(kernel.runner.report_once, owner, fault, fault.place or started_at, f"the thread '{name}'")
        kernel.posted.append(Task(kernel.host, report))


@contextlib.contextmanager
def _advice_on_imports() -> Iterator[None]:
    """Added only once the error has left the mod, whose own code sees Python's words."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (name := error.name) and "." not in name and name not in sys.stdlib_module_names:
            error.msg = (
                f'{error.msg}. If it is a library mod, add requires = {{ {name} = "*" }} to mod.toml. '
                "If it is a Python package, list it in `packages` there, and install it."
            )
        raise


def _compile_all(code: Code) -> dict[str, CodeType]:
    return {name: _compile(code, name) for name in code.sources}


def _compile(code: Code, name: str) -> CodeType:
    file, text = code.shown[name], code.sources[name]
    try:
        return compile(with_hooks(text, file), file, "exec", dont_inherit=True)
    except SyntaxError as error:
        problem = f"{type(error).__name__}: {error.msg}.{typing_hint(text, error.lineno)}"
        raise ScriptError(problem, Place(file, error.lineno)) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise ScriptError(f"Python cannot compile this file: {error}.", Place(file)) from None
