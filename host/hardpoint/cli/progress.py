"""The line that shows how far a fast run has come."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.live import Live
from rich.text import Text

from hardpoint.core.values.times import clock

SHOW_AFTER = 0.5
"""A shorter run needs no bar."""
BAR_WIDTH = 20


@contextlib.contextmanager
def progress(console: Console, now: Callable[[], float], seconds: float | None) -> Iterator[None]:
    """Keep a line below what `console` prints to a terminal, and wipe it at the end."""
    if console.is_dumb_terminal:
        yield
        return
    began = time.monotonic()
    live = Live(console=console, transient=True, get_renderable=lambda: _line(now(), seconds, time.monotonic() - began))
    start = threading.Timer(SHOW_AFTER, live.start, [True])
    start.start()
    try:
        yield
    finally:
        start.cancel()
        start.join()
        with contextlib.suppress(OSError):  # the terminal may have gone
            live.stop()


def _line(now: float, seconds: float | None, elapsed: float) -> Text:
    pace = f"{now / max(elapsed, SHOW_AFTER):,.0f}x real time"
    if not seconds:
        return Text(f"{clock(now)}  {pace}", "dim")
    share = min(now / seconds, 1)
    bar = ("#" * round(share * BAR_WIDTH)).ljust(BAR_WIDTH, "-")
    return Text(f"{clock(now)}  [{bar}] {share:.0%}  {pace}", "dim")
