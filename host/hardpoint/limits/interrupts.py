"""Ways to break into a running Python mod. None of them ever lands in the host's own code."""

import ctypes
import sys
from collections.abc import Container
from types import FrameType
from typing import Any

from hardpoint.core.errors import LimitExceeded
from hardpoint.core.turns import mod_frame


def raise_in(thread: int, kind: type[BaseException]) -> None:
    """Takes effect when the thread next runs Python, so not within a sleep or a long C call."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(kind))


def insistent(files: Container[str]) -> type[LimitExceeded]:
    """An exception for a mod whose bare `except:` swallows the ordinary one.

    Once it is made, and again once it is dropped, it sets a trace that raises at the mod's next line.
    Python removes a trace that has raised, so this costs nothing afterwards.
    """

    def raise_at_next_line(frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise Insistent
        return raise_at_next_line

    def set_trace() -> None:
        frame = mod_frame(sys._getframe(2), files)
        if frame:
            sys.settrace(lambda *_: None)
            frame.f_trace = raise_at_next_line

    class Insistent(LimitExceeded):
        def __init__(self) -> None:
            super().__init__()
            set_trace()

        def __del__(self) -> None:
            set_trace()

    return Insistent
