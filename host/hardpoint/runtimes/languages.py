"""Chooses the runtime for a mod's code."""

from collections.abc import Callable

from hardpoint.core.kernel import Kernel
from hardpoint.core.lazy_imports import import_postponed
from hardpoint.core.ownership import Owner
from hardpoint.handle import Mod
from hardpoint.hookspecs import Hooks
from hardpoint.runtimes.lua.runtime import LuaRuntime, LuaShared
from hardpoint.runtimes.protocol import Code, Runtime


class Languages:
    def __init__(self, kernel: Kernel, hooks: Hooks) -> None:
        self.lua = LuaShared()
        self.before_start: Callable[[Code, Mod, Runtime], None] | None = None
        self.before_compiling: Callable[[Code], None] | None = None
        self._kernel = kernel
        self._hooks = hooks

    def compile(self, code: Code, owner: Owner, hp: Mod) -> Runtime:
        if self.before_compiling:
            self.before_compiling(code)
        if code.language == "lua":
            return LuaRuntime(code, owner, hp, self._kernel, self.lua)
        from hardpoint.runtimes.python.runtime import PythonRuntime  # so that a mission in Lua does not wait for it

        import_postponed()  # or the mod would pay for one that a library of its own imports
        return PythonRuntime(code, owner, hp, self._hooks)
