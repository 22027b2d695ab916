"""The way into a host, for a frame and for each call from the program that embeds it."""

import gc
from collections.abc import Callable
from threading import get_ident
from typing import Any

from hardpoint.core.errors import HardpointError
from hardpoint.core.kernel import Kernel


class Entrance:
    def __init__(self, kernel: Kernel) -> None:
        self.is_busy = self.is_closed = False
        self._kernel = kernel

    def call(self, work: Callable[..., Any], *args: Any) -> Any:
        """A listener or a handler may call this too."""
        return work(*args) if self.is_busy else self.between_frames(work, *args)

    def between_frames(self, work: Callable[..., Any], *args: Any) -> Any:
        """It gives fresh time allowances, and leaves no event waiting."""
        if self.is_busy:
            raise HardpointError("the host is in the middle of a frame; do this between frames.")
        if self.is_closed:
            raise HardpointError("the host is closed.")
        kernel, collecting = self._kernel, gc.isenabled()
        turns = kernel.runner.turns
        if outermost := turns.holder != get_ident():
            turns.take()
        self.is_busy = True
        kernel.runner.new_frame()
        # A full collection can outlast a mod's time limit, and is no mod's fault. It runs afterwards.
        if collecting:
            gc.disable()
        try:
            result = work(*args)
            if kernel.events.queue or kernel.breached:
                kernel.settle()
        finally:
            self.is_busy = False
            if outermost:
                turns.give_back()
            if collecting:
                gc.enable()
        if kernel.background.held and outermost:
            kernel.background.run_held()
        return result
