"""Serves one version of a Python mod's modules from memory, under a name of its own.

Reading from disk would run stale bytecode after two quick saves, and mix versions on a late import.
"""

import builtins
import importlib
import importlib.abc
import importlib.machinery
import os
import sys
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.resources.abc import TraversableResources
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from hardpoint.runtimes.python.folders import DataFiles, PackageFinder, PathEntry
from hardpoint.state.classes import PREFIX

IMPORTER = "__hardpoint_importer__"
"""The global that holds the `ModImporter` in each of a mod's modules."""


def _real(folder: str | Path) -> str:
    return os.path.normcase(os.path.realpath(folder))


class ModImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(
        self,
        mod: str,
        code: Mapping[str, CodeType],
        preset: Mapping[str, object],
        libraries: Mapping[str, "ModImporter"],
        stand_in: Callable[[str], ModuleType | None],
    ) -> None:
        """`code` is by file name within the mod. Each module starts with the globals in `preset`.

        `stand_in(name)` gives the module to use in place of one of Python's, if any.
        """
        self._stand_in = stand_in
        self.mod = mod
        self.libraries = libraries
        self.root = f"{PREFIX}{mod}_{uuid.uuid4().hex[:12]}"
        self.modules: dict[str, ModuleType] = {}
        """Those that have been imported."""
        self._preset = {**preset, IMPORTER: self, "__builtins__": {**vars(builtins), "__import__": self._import}}
        self._in_folder = "main.py" in code
        self.code: dict[str, CodeType] = {}
        self._packages: dict[str, PathEntry] = {}
        self._by_folder: dict[str, str] = {}
        self._path_seen: tuple[list[str], list[str]] = ([], [])
        for name, compiled in code.items():
            parts = [self.root, *name[: -len(".py")].replace(".", "_").split("/")]
            self.code[".".join(parts).removesuffix(".__init__")] = compiled
            for end, folder in zip(range(len(parts) - 1, 0, -1), Path(compiled.co_filename).parents, strict=False):
                if (package := ".".join(parts[:end])) not in self._packages:
                    self._packages[package] = PathEntry(folder.absolute())
                    self._by_folder[_real(folder)] = package

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def load(self, name: str) -> ModuleType:
        return importlib.import_module(f"{self.root}.{name[: -len('.py')].replace('.', '_')}")

    def module_defining(self, fullname: str, name: str) -> list[ModuleType]:
        """That module, imported if need be, if it is one of these and its code has that name."""
        code = self.code.get(fullname)
        return [importlib.import_module(fullname)] if code and name in code.co_names else []

    def unload(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)
        for name in [name for name in sys.modules.copy() if name.startswith(self.root)]:
            sys.modules.pop(name, None)
        for entry in self._packages.values():
            sys.path_importer_cache.pop(entry, None)
        self.modules.clear()

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if not self._has(fullname):
            return None
        spec = importlib.machinery.ModuleSpec(fullname, self)
        if entry := self._packages.get(fullname):
            spec.submodule_search_locations = [entry]
            sys.path_importer_cache[entry] = PackageFinder(entry, dict(self._children(fullname)))
        return spec

    def exec_module(self, module: ModuleType) -> None:
        self.modules[module.__name__] = module
        code = self.code.get(module.__name__)
        if code is not None:
            vars(module).update(self._preset, __file__=code.co_filename)
            exec(code, vars(module))

    def get_resource_reader(self, fullname: str) -> TraversableResources:
        return DataFiles(self._packages.get(fullname) or self._packages[fullname.rpartition(".")[0]])

    def get_data(self, path: str) -> bytes:
        return Path(path).read_bytes()

    def full_name(self, name: str, asker: str | None) -> str:
        """What `import name` means in the module `asker`: the mod's own file, as in a script, or else a library's."""
        top, dot, rest = name.partition(".")
        own = f"{self.root}.{top}"
        # A one-file mod called json.py that says `import json` means Python's.
        if self._has(own) and (asker != own or own in self._packages):
            return own + dot + rest
        if top in self.libraries:
            return self.libraries[top].root + dot + rest
        if top not in sys.stdlib_module_names:
            for folder in self._folders_on_path():
                if (package := self._by_folder.get(folder)) and self._has(f"{package}.{top}"):
                    return f"{package}.{name}"
                # The mod's folder as a package, from the folder above it.
                if self._by_folder.get(folder + os.sep + os.path.normcase(top)) == self.root and self._in_folder:
                    return self.root + dot + rest
        return name

    def _folders_on_path(self) -> list[str]:
        """From a mod's folder on `sys.path`, Python would load a module once, for every version."""
        if self._path_seen[0] != sys.path:
            self._path_seen = list(sys.path), [_real(each) for each in dict.fromkeys(sys.path)]
        return self._path_seen[1]

    def _has(self, fullname: str) -> bool:
        return fullname in self.code or fullname in self._packages

    def _children(self, package: str) -> Iterator[tuple[str, bool]]:
        for fullname in sorted(self.code):
            parent, _, name = fullname.rpartition(".")
            if parent == package:
                yield name, fullname in self._packages

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        full = name if level else self.full_name(name, (globals or {}).get("__name__"))
        if full == name:
            return (not level and self._stand_in(name)) or builtins.__import__(name, globals, locals, fromlist, level)
        try:
            module = builtins.__import__(full, globals, locals, fromlist, 0)
        except ModuleNotFoundError as error:
            if error.name and f"{full}.".startswith(f"{error.name}."):
                missing = name.removesuffix(full.removeprefix(error.name))
                raise ModuleNotFoundError(f"No module named '{missing}'", name=missing) from None
            raise
        return module if fromlist else sys.modules[full.rsplit(".", name.count("."))[0]]
