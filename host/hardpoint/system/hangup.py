"""A clean stop when the terminal goes: SIGHUP, or the closing of a window on Windows."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator

_CTRL_CLOSE_EVENT, _CTRL_SHUTDOWN_EVENT = 2, 6


class Hangup:
    """It can come before there is a host to stop. It often comes twice, so a second one interrupts nothing."""

    def __init__(self) -> None:
        self._came = False
        self._stop: Callable[[], None] = lambda: None
        self._finished = threading.Event()

    def stops(self, stop: Callable[[], None]) -> None:
        self._stop = stop
        if self._came:
            stop()

    @contextlib.contextmanager
    def heard(self) -> Iterator["Hangup"]:
        with contextlib.ExitStack() as undo:
            if sys.platform == "win32":
                import ctypes

                handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(self.console_event)
                ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
                undo.callback(ctypes.windll.kernel32.SetConsoleCtrlHandler, handler, False)
            elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # `nohup` asks that the run go on
                undo.callback(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, self.hang_up))
            undo.callback(self._finished.set)
            yield self

    def console_event(self, event: int) -> bool:
        """Windows calls this on a thread of its own, and ends the process as soon as it returns."""
        if event not in (_CTRL_CLOSE_EVENT, _CTRL_SHUTDOWN_EVENT):
            return False
        self.hang_up()
        return self._finished.wait()

    def hang_up(self, *_: object) -> None:
        self._came = True
        self._stop()
