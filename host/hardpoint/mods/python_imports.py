"""Serves one version of a Python mod's modules from memory, under a name of its own.

Reading from disk would run stale bytecode after two quick saves, and mix versions on a late import.
"""

import builtins
import importlib
import importlib.abc
import importlib.machinery
import sys
from collections.abc import Mapping, Sequence
from types import CodeType, ModuleType
from typing import Any


class ModImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, mod: str, code: Mapping[str, CodeType]) -> None:
        """`code` is by file name within the mod."""
        self._root = f"hardpoint_mod_{mod}_{id(self):x}"
        self._code: dict[str, CodeType] = {}
        self._packages = {self._root}
        for name, compiled in code.items():
            parts = [self._root, *name[: -len(".py")].replace(".", "_").split("/")]
            self._packages.update(".".join(parts[:end]) for end in range(1, len(parts)))
            self._code[".".join(parts).removesuffix(".__init__")] = compiled
        self._builtins = {**vars(builtins), "__import__": self._import}

    def load(self, name: str) -> ModuleType:
        sys.meta_path.insert(0, self)
        return importlib.import_module(f"{self._root}.{name[: -len('.py')].replace('.', '_')}")

    def unload(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)
        for name in (*self._packages, *self._code):
            sys.modules.pop(name, None)
            sys.path_importer_cache.pop(name, None)

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if not self._has(fullname):
            return None
        return importlib.machinery.ModuleSpec(fullname, self, is_package=fullname in self._packages)

    def exec_module(self, module: ModuleType) -> None:
        code = self._code.get(module.__name__)
        if code is not None:
            vars(module).update(__builtins__=self._builtins, __file__=code.co_filename)
            exec(code, vars(module))

    def _has(self, fullname: str) -> bool:
        return fullname in self._code or fullname in self._packages

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """Lets `import lib.util` find the mod's own file, as it would in a script run from that folder."""
        top = f"{self._root}.{name.partition('.')[0]}"
        # A one-file mod called json.py that says `import json` means the library.
        if level or not self._has(top) or (globals or {}).get("__name__") == top not in self._packages:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self._root}.{name}", globals, locals, fromlist, 0)
        return module if fromlist else sys.modules[top]
