"""Which thread may work in the host: one at a time, in the order that they asked."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Container
from pathlib import Path
from threading import get_ident
from types import FrameType

_HOST_FOLDER = f"{Path(__file__).parent.parent}{os.sep}"
POLL_SECONDS = 0.0005


def in_host(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(_HOST_FOLDER)


def mod_frame(top: FrameType | None, files: Container[str]) -> FrameType | None:
    """The mod's innermost frame, unless the host is at work above it."""
    while top and top.f_code.co_filename not in files:
        if in_host(top):
            return None
        top = top.f_back
    return top


class Turns:
    """A frame is one turn, and so is one call from a mod's thread.

    A handler may be waiting for its mod's thread, so that thread can borrow the turn while the holder is in
    the mod's own code. Every way from a mod's code into the host's must therefore `reclaim` it.
    """

    def __init__(self) -> None:
        self.holder: int | None = None
        self.lenders: list[int] = []
        self._lock = threading.RLock()  # a Ctrl-C just after taking it must not shut out the closing host
        self._borrowing = threading.Lock()
        self._waiting: deque[int] = deque()

    def take(self, lending_files: Callable[[], Container[str]] | None = None) -> None:
        """Wait for the turn, or borrow it from a holder that is in one of `lending_files()`."""
        me = get_ident()
        if self._waiting or not self._lock.acquire(False):
            self._waiting.append(me)
            try:
                while not (lending_files and self._borrow(lending_files)):
                    if self._waiting[0] != me:
                        time.sleep(POLL_SECONDS)
                    elif self._lock.acquire(timeout=POLL_SECONDS):
                        break
            finally:
                self._waiting.remove(me)
        self.holder = me

    def give_back(self) -> None:
        if self.lenders:
            with self._borrowing:
                if self.lenders:
                    self.holder = self.lenders[-1]
                    self.lenders.pop()
                    return
        self.holder = None
        self._lock.release()

    def reclaim(self) -> None:
        """Wait until the turn that this thread lent is back."""
        while get_ident() in self.lenders:
            time.sleep(POLL_SECONDS / 10)

    def _borrow(self, lending_files: Callable[[], Container[str]]) -> bool:
        with self._borrowing:
            holder = self.holder
            if holder is None or not lending_files():
                return False
            # Said first and checked second, so that the holder cannot slip back into the host in between.
            self.lenders.append(holder)
            if mod_frame(sys._current_frames().get(holder), lending_files()) and self.holder == holder:
                self.holder = get_ident()
                return True
            self.lenders.pop()
            return False
