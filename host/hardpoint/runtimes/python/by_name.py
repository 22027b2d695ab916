"""Finds a mod's modules for the parts of Python that ask by name: `importlib`, `pkgutil` and `pickle`.

`sys.modules` is the whole process's, so which module a name means depends on the mod that is asking.
"""

import contextlib
import functools
import importlib
import importlib.abc
import importlib.machinery
import importlib.util
import pkgutil
import sys
from collections.abc import Callable, Iterator, Sequence
from types import FrameType, ModuleType
from typing import Any

from hardpoint.runtimes.python.imports import IMPORTER, ModImporter
from hardpoint.state.classes import PREFIX

_GO_BETWEENS = ("importlib", "pkgutil", "functools")


@functools.cache
def translate_names() -> None:
    """These functions pass by a module's own `__import__`."""
    for module, name in ((importlib, "import_module"), (importlib.util, "find_spec"), (pkgutil, "get_data")):
        setattr(module, name, _translating(getattr(module, name)))


def _translating(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, **named: Any) -> Any:
        frame = sys._getframe(1)
        while frame.f_back and str(frame.f_globals.get("__name__")).partition(".")[0] in _GO_BETWEENS:
            frame = frame.f_back
        if importer := frame.f_globals.get(IMPORTER):
            asker = frame.f_globals.get("__name__")
            if args and isinstance(args[0], str):
                relative = args[0].startswith(".")
                args = tuple(importer.full_name(a, asker) if a and i == relative else a for i, a in enumerate(args))
            for key in named.keys() & {"name", "package"}:
                named[key] = named[key] and importer.full_name(named[key], asker)
        return function(*args, **named)

    return call


class OtherVersions(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """A pickle names the version that wrote it. This gives the reader its own module of that name."""

    def __init__(self, importers: Sequence[ModImporter]) -> None:
        self._roots = {each.mod: each.root for each in importers}
        self._made: list[str] = []

    def install(self) -> None:
        sys.meta_path.append(self)

    def unload(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)
        for name in self._made:
            sys.modules.pop(name, None)

    @contextlib.contextmanager
    def hidden(self) -> Iterator[None]:
        """While a version starts, the one before it is still loaded, and must not lend it its classes."""
        others = {
            name: module
            for name, module in sys.modules.copy().items()
            if self._is_other(name) and type(module) is ModuleType
        }
        sys.modules.update({name: _stand_in(name, module) for name, module in others.items()})
        try:
            yield
        finally:
            sys.modules.update({name: module for name, module in others.items() if name in sys.modules})

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if not self._is_other(fullname):
            return None
        asker = _asking_importer(_mod_of(fullname))
        if asker is None or asker.root != self._roots[asker.mod]:
            return None
        return importlib.machinery.ModuleSpec(fullname, self, is_package=True)

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> ModuleType:
        self._made.append(spec.name)
        return _stand_in(spec.name, None)

    def exec_module(self, module: ModuleType) -> None:
        """A stand-in has no code."""

    def _is_other(self, name: str) -> bool:
        return name.startswith(PREFIX) and name.partition(".")[0] != self._roots.get(
            _mod_of(name), name.partition(".")[0]
        )


def _mod_of(name: str) -> str:
    return name.partition(".")[0].removeprefix(PREFIX).rpartition("_")[0]


def _asking_importer(mod: str) -> ModImporter | None:
    frame: FrameType | None = sys._getframe()
    while frame:
        importer: ModImporter | None = frame.f_globals.get(IMPORTER)
        if importer and (found := importer if importer.mod == mod else importer.libraries.get(mod)):
            return found
        frame = frame.f_back
    return None


def _stand_in(name: str, real: ModuleType | None) -> ModuleType:
    """A module whose members are those of the version that asks for them."""
    root, dot, rest = name.partition(".")

    class StandIn(ModuleType):
        def __getattribute__(self, member: str) -> Any:
            asker = None if member.startswith("__") else _asking_importer(_mod_of(name))
            if asker and asker.root != root:
                return getattr(importlib.import_module(asker.root + dot + rest), member)
            return getattr(real, member) if real else super().__getattribute__(member)

        def __setattr__(self, member: str, value: Any) -> None:
            ModuleType.__setattr__(real or self, member, value)

    return StandIn(name)
