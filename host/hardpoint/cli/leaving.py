"""How the process ends."""

import atexit
import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from os import _exit  # before a lifeline wraps it

GRACE_SECONDS = 2
_THREADS = "hardpoint.runtimes.python.threads"
"""It is there only if a Python mod has been loaded."""


@contextlib.contextmanager
def quick_exit() -> Iterator[None]:
    """Python is slow to take its modules apart as it ends. Only others' Python needs that, to flush an open file."""
    statuses: list[int] = []
    atexit.register(_end_now, statuses)  # first, so that it runs after all the others
    try:
        yield
    except SystemExit as leaving:
        if isinstance(leaving.code, int) and not _has_others_python():
            statuses.append(leaving.code)
        raise


def _end_now(statuses: list[int]) -> None:
    for status in statuses:
        with contextlib.suppress(OSError, ValueError, AttributeError):  # then Python's own exit tells of it
            sys.stdout.flush()
            sys.stderr.flush()
            _exit(status)


def _has_others_python() -> bool:
    installed = sys.modules.get("hardpoint.core.installed")
    return _THREADS in sys.modules or bool(installed and installed.has_others_plugins())


def leave_despite_threads(status: int) -> None:
    """Python would wait without end for a mod's thread that runs on."""
    threads = sys.modules.get(_THREADS)
    if not threads or not threads.holding_up_exit():
        return

    def leave() -> None:
        if not (origins := threads.holding_up_exit()):
            return
        with contextlib.suppress(OSError, ValueError):
            for parent, place in dict.fromkeys(origins):
                print(
                    f"warning: {place}: a thread that {parent.mod} started here was still running, and was cut off. "
                    'End it in a "stop" handler, or start it with daemon=True.',
                    file=sys.stderr,
                    flush=True,
                )
            sys.stdout.flush()
        os._exit(status)

    timer = threading.Timer(GRACE_SECONDS, leave)
    timer.daemon = True
    timer.start()
