"""Looks into a Lua mod. sandbox/inspect.lua is the other side."""

import re
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from types import FrameType
from typing import Any

from hardpoint.core.errors import HardpointError
from hardpoint.handle import Mod
from hardpoint.inspection.subjects import CUT_OFF, EVALUATION_SECONDS, StackFrame, Subject, scripts_of
from hardpoint.inspection.values import Child, ShownValue, of_text, summary
from hardpoint.runtimes.lua.border import to_bytes
from hardpoint.runtimes.lua.runtime import LuaRuntime
from hardpoint.runtimes.lua.state import LuaFunction, LuaState, text_of
from hardpoint.runtimes.protocol import Code

MOST_SORTED = 1000
_CALLS_INTO_LUA = (LuaFunction.notify.__code__, LuaState.ask.__code__)


class LuaSubject(Subject):
    def __init__(self, code: Code, hp: Mod, runtime: LuaRuntime) -> None:
        super().__init__(hp.id, scripts_of(code), hp._owner, hp._kernel.runner)
        self.code, self.lua, self.shown = code, runtime.state, runtime.shown
        self._inspect = self.lua.module("inspect")
        if code.api:  # whose scripts often catch an error, and log it
            self.lua.unguarded(self._inspect["keep_caught"])

    def state(self) -> ShownValue:
        return self._value(self.lua.unguarded(self._inspect["state"]))

    def globals(self, frame: StackFrame) -> ShownValue:
        return self._value(self.lua.unguarded(self._inspect["globals"]))

    def take_failed(self, error: BaseException) -> Callable[[], list[StackFrame]]:
        return partial(self.lua.unguarded, self._frames, self.lua.unguarded(self._inspect["take_failed"]))

    def caught_frames(self, report: str) -> list[StackFrame]:
        """Of an error that the mod has caught, if the report is about that."""
        return list(self.lua.unguarded(lambda: self._frames(self._inspect["caught_in"](to_bytes(report)))))

    def running_frames(self, python_stack: list[FrameType], most: int) -> dict[FrameType, list[StackFrame]]:
        entries = [each for each in python_stack if each.f_code in _CALLS_INTO_LUA and self._enters_here(each)]

        def read() -> dict[FrameType, list[StackFrame]]:
            return dict(zip(entries, map(self._frames, self._inspect["calls"](most).values()), strict=False))

        return self.lua.unguarded(read) if entries else {}

    def evaluate(self, frame: StackFrame, code: str) -> ShownValue:
        owner, lua, deadline = self.owner, self.lua, time.monotonic() + EVALUATION_SECONDS
        assert owner

        def keep_time(calling: bool) -> None:
            if time.monotonic() > deadline:
                owner.exceed("time", "frame_ms")

        with self._as_its_mod():
            before, lua.timekeeper = lua.timekeeper, keep_time
            try:
                results = self._inspect["evaluate"](frame.native, to_bytes(code))
            except lua.lua_error as error:
                results = False, str(error)
            finally:
                lua.timekeeper = before
            limit = owner.breach and owner.breach.limit
        if limit:
            lua.trusted(b"collect")
            raise HardpointError(CUT_OFF if limit == "time" else f"the expression was cut off at {limit}.")
        ok, value, *more = (True, None) if results is True else results
        if not ok:
            problem = text_of(value) if isinstance(value, bytes | str) else summary(self._value(value))
            raise HardpointError(problem.removeprefix("expression:1: "))
        values = [Child(str(n), self._value(each)) for n, each in enumerate([value, *more], 1)]
        return (
            ShownValue("(", ")", len(values), lambda start, count: values[start:][:count]) if more else values[0].value
        )

    def holds(self, frame: StackFrame, code: str) -> bool:
        return self.evaluate(frame, f"not not ({code}\n)").text == "true"

    def _enters_here(self, frame: FrameType) -> bool:
        caller = frame.f_locals["self"]
        return getattr(caller, "state", caller) is self.lua

    def _frames(self, frames: Any) -> list[StackFrame]:
        def variables(pairs: Any) -> dict[str, ShownValue]:
            return {text_of(each[1]): self._value(each[2]) for each in pairs.values()}

        found = []
        for each in frames.values():
            file, name = text_of(each[b"file"]), text_of(each[b"name"])
            values = variables(each[b"locals"]), variables(each[b"upvalues"])
            found.append(StackFrame(self, self.shown.get(file, file), each[b"line"], name, *values, each))
        return found

    def _value(self, raw: Any) -> ShownValue:
        if isinstance(raw, bytes):
            return of_text(text_of(raw))
        if raw is None or isinstance(raw, bool):
            return ShownValue({None: "nil", True: "true", False: "false"}[raw])
        if isinstance(raw, int | float):
            return ShownValue(repr(raw))
        if (kind := self.lua.type_of(raw)) != "table":
            return ShownValue(kind or "userdata")
        opened = self.lua.unguarded(self._inspect["open"], raw)
        if isinstance(opened, bytes):
            return ShownValue(text_of(opened))
        return ShownValue("{", "}", opened[1], partial(self.lua.unguarded, self._page, *opened))

    def _page(self, table: Any, size: int, start: int, count: int) -> list[Child]:
        items = sorted(table.items(), key=_key_order) if size <= MOST_SORTED else table.items()
        entries = []
        for place, (key, item) in enumerate(islice(items, start, start + count), start + 1):
            is_name = isinstance(key, bytes) and re.fullmatch(rb"[A-Za-z_]\w{0,199}", key)
            name = text_of(key) if is_name else f"[{summary(self._value(key), 0)}]"
            entries.append(Child(name, self._value(item), "" if type(key) is int and key == place else f"{name} = "))
        return entries


def _key_order(item: tuple[Any, Any]) -> tuple[int, Any]:
    key = item[0]
    return (0, key) if type(key) in (int, float) else (1, key) if isinstance(key, bytes) else (2, 0)
