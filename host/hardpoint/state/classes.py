"""Names the classes in a state, and finds them again.

Saved state may come from anyone. So a name leads only to the mod's own code, or to a class that merely holds data.
"""

import dataclasses
import enum
import importlib
import sys
from collections.abc import Callable, Iterable, Mapping
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import msgspec

from hardpoint.state.factories import LostFactory, alike, rebuilt, signature_of
from hardpoint.state.kinds import KINDS

PREFIX = "hardpoint_mod_"
"""How the names of all mods' modules begin."""
_BUILT_IN: dict[str, Any] = {kind.__name__: kind for kind in (*KINDS, str, float, bool, bytes)}


class Orphan(SimpleNamespace):
    """Has the fields of an object whose class is gone, for a migration to read."""

    __slots__ = ("_class_name",)
    __eq__, __hash__ = object.__eq__, object.__hash__  # type: ignore[assignment]
    _class_name: str


def holds_only_data(kind: type) -> bool:
    is_named_tuple = issubclass(kind, tuple) and hasattr(kind, "_fields")
    is_data = is_named_tuple or issubclass(kind, enum.Enum | msgspec.Struct) or dataclasses.is_dataclass(kind)
    return is_data and not hasattr(kind, "__del__")


class Classes:
    """A name is `library/module:Class` for the mod's own, with no library if it is in none, or else `module:Class`."""

    def __init__(
        self,
        roots: Mapping[str, str] = {},
        defining: Callable[[str, str], Iterable[ModuleType]] = lambda *_: (),
        code: Mapping[str, CodeType] = {},
        hp: object = None,
    ) -> None:
        """`roots` has this version's top module for each library, and under "" for the mod.

        `defining(module, name)` gives those of its modules that may define that name, the likeliest first. `code`
        is that of each module, by its full name.
        """
        self._roots = roots
        self._defining = defining
        self._code = code
        self.hp = hp

    def name_of(self, thing: Any) -> str | None:
        """None if `find` would not find it."""
        name: str = thing.__qualname__
        if _BUILT_IN.get(name) is thing:
            return name
        top, *rest = str(thing.__module__).split(".")
        for library, root in self._roots.items():
            if root == top and _member(sys.modules.get(thing.__module__), name) is thing:
                return f"{library}/{'.'.join(rest)}:{name}"
        # By the shortest name that its package offers it under, which outlasts a change to that package's insides.
        modules = (".".join([top, *rest[:length]]) for length in range(len(rest) + 1))
        return next((found for module in modules if self.find(found := f"{module}:{name}") is thing), None)

    def find(self, full_name: str) -> Any:
        """None if there is no such thing, or it is not allowed."""
        path, _, name = full_name.rpartition(":")
        library, is_own, module = path.rpartition("/")
        if not path:
            return _BUILT_IN.get(name)
        if not is_own:
            holder = sys.modules.get(module)
            # The host's own package holds a name only once something has asked for it.
            found = getattr(holder, name, None) if module == "hardpoint" else _member(holder, name)
            return found if isinstance(found, type) and holds_only_data(found) else None
        full_module = f"{self._roots.get(library, '')}.{module}".rstrip(".")
        for each in self._defining(full_module, name.partition(".")[0]):
            found = _member(each, name)
            if isinstance(found, type | FunctionType) and self.is_own(found):
                return found
        return None

    def place_of(self, function: FunctionType) -> tuple[str, int, int] | None:
        """For a function with no name: its module, its signature, and its place among those with that signature."""
        top, _, module = str(function.__module__).partition(".")
        library = next((library for library, root in self._roots.items() if root == top), None)
        if library is None or function.__module__ not in self._code:
            return None
        codes = alike(self._code[function.__module__], signature := signature_of(function.__code__))
        return (
            (f"{library}/{module}", signature, codes.index(function.__code__)) if function.__code__ in codes else None
        )

    def function_at(self, path: str, signature: int, place: int, *parts: Any) -> Callable[[], object]:
        library, _, module = path.partition("/")
        name = f"{self._roots.get(library, '')}.{module}"
        codes = alike(self._code[name], signature) if name in self._code else []
        if place >= len(codes):
            return LostFactory()
        return rebuilt(codes[place], vars(importlib.import_module(name)), *parts)

    def is_own(self, thing: Any) -> bool:
        return str(thing.__module__).partition(".")[0] in self._roots.values()


def _member(holder: object, dotted: str) -> object:
    """Not by `getattr`, which can run code."""
    for name in dotted.split("."):
        holder = vars(holder).get(name) if isinstance(holder, ModuleType | type) else None
    return holder
