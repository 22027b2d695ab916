"""Ends the process although a mod's thread runs on, which Python would wait for without end."""

import contextlib
import os
import sys
import threading

GRACE_SECONDS = 2


def leave_despite_threads(status: int) -> None:
    # Not imported, since a command that ran no Python mod should not pay for it.
    threads = sys.modules.get("hardpoint.runtimes.python.threads")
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
