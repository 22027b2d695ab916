"""Tells of the lines that one mod runs: Python's through the standard library's `bdb`, and Lua's through its hook."""

import bdb
import sys
from collections.abc import Callable, Collection
from traceback import print_exc, walk_stack
from types import FrameType
from typing import Literal, Protocol

from hardpoint.inspection.lua import LuaSubject
from hardpoint.inspection.python import PythonSubject
from hardpoint.inspection.subjects import Script
from hardpoint.runtimes.lua.state import text_of

Reach = Literal["listed", "on the stack", "all"]
"""The lines that must be told of: the listed ones; those too of the functions that are running; or all."""
AtLine = Callable[[str, int, int], None]
"""Is given the file, the line, and how many lines have run."""


class Follower(Protocol):
    def follow(self, reach: Reach, lines: Collection[int]) -> None:
        """Count from 1 again, unless this is called from `at_line`."""

    def stop_following(self) -> None: ...

    def depth(self) -> int: ...


class PythonFollower(bdb.Bdb):
    """It steps through every line of its mod, since breakpoints and steps are the same for both languages."""

    def __init__(self, subject: PythonSubject, at_line: AtLine) -> None:
        super().__init__()
        self.reset()
        self._subject, self._at_line, self._count = subject, at_line, 0

    def follow(self, reach: Reach, lines: Collection[int]) -> None:
        self._count = 0
        for frame in self._frames():
            frame.f_trace = self.trace_dispatch
        sys.settrace(self.trace_dispatch)

    def stop_following(self) -> None:
        sys.settrace(None)

    def depth(self) -> int:
        return len(self._frames())

    def stop_here(self, frame: FrameType) -> bool:
        return self._subject.owns(frame)

    def break_here(self, frame: FrameType) -> bool:
        return False

    def break_anywhere(self, frame: FrameType) -> bool:
        return False

    def user_line(self, frame: FrameType) -> None:
        nth = self._count + 1
        self._at_line(frame.f_code.co_filename, frame.f_lineno, nth)
        self._count = nth

    def _frames(self) -> list[FrameType]:
        return [frame for frame, _ in walk_stack(sys._getframe()) if self._subject.owns(frame)]


class LuaFollower:
    def __init__(
        self,
        subject: LuaSubject,
        at_line: AtLine,
        on_script: Callable[[Script], None],
        on_attempt: Callable[[bool], None],
    ) -> None:
        """`on_script` hears of what a mod compiles as it runs, such as the scripts in a .miz."""
        self._subject, self._at_line, self._on_script = subject, at_line, on_script
        self._lua, self._stepping, self._is_following = subject.lua, subject.lua.module("stepping"), False
        self._pinned = [
            _for_lua(each) for each in (self._line, self._compiled, on_attempt)[: 3 if subject.code.api else 2]
        ]
        self._lua.unguarded(self._stepping["attach"], *self._pinned)

    def follow(self, reach: Reach, lines: Collection[int]) -> None:
        self._is_following = True
        self._lua.unguarded(self._stepping["follow"], reach.encode(), *lines)

    def stop_following(self) -> None:
        if self._is_following:
            self._is_following = False
            self._lua.unguarded(self._stepping["stop_following"])

    def depth(self) -> int:
        return int(self._lua.unguarded(self._stepping["depth"]))

    def _line(self, chunk_name: bytes, line: int, nth: int) -> None:
        name = text_of(chunk_name[1:])
        self._at_line(self._subject.shown.get(name, name), line, nth)

    def _compiled(self, chunk_name: bytes, source: bytes) -> None:
        if (name := text_of(chunk_name[1:])) not in self._subject.shown:
            script = Script(name, text_of(source), self._subject.code.lua_version)
            if self._subject.scripts.get(name) != script:
                self._subject.scripts[name] = script
                self._on_script(script)


def _for_lua(function: Callable[..., None]) -> Callable[..., None]:
    """An exception would arrive in the mod as a live Python object."""

    def call(*args: object) -> None:
        try:
            function(*args)
        except BaseException:
            print_exc()

    return call
