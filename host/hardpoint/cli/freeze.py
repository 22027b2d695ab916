"""Says when the whole process has stood still."""

import contextlib
import faulthandler
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator

from hardpoint.cli import freeze_relay
from hardpoint.cli.freeze_relay import FROZEN_SECONDS

BEAT_SECONDS = 0.25


@contextlib.contextmanager
def stack_shown_if_frozen(say: Callable[[str], None]) -> Iterator[None]:
    """A C call that holds the GIL silences every thread. faulthandler alone can still name the mod's file.

    It can crash a process whose threads are running, and its own timer runs out in a suspension too. So another
    process watches our heartbeat, and asks for the stacks by a signal. Windows has no signals, and uses the timer.
    """
    done = threading.Event()
    try:
        relay = subprocess.Popen(
            [sys.executable, "-I", "-S", freeze_relay.__file__],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,  # out of reach of Ctrl-C, as the flag is on Windows
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        say(f"a freeze of the host will not be reported: {error.strerror}.")
        relay = None

    began, pipe = _now(), relay.stdin if relay else None
    if sys.platform != "win32" and pipe:
        faulthandler.register(signal.SIGTTIN, pipe)

    def beat() -> None:
        last = began
        while True:
            if pipe:
                if sys.platform == "win32":
                    faulthandler.dump_traceback_later(FROZEN_SECONDS, file=pipe)
                with contextlib.suppress(OSError):
                    pipe.write(b"\0")
            if done.is_set():
                break
            done.wait(BEAT_SECONDS)
            before, last = last, _now()
            if (gap := last - before) > FROZEN_SECONDS:
                say(f"the host stood still for {gap:.0f} s: it was suspended, or held by one long call.")
        if sys.platform == "win32":
            faulthandler.cancel_dump_traceback_later()
        else:
            faulthandler.unregister(signal.SIGTTIN)
        if relay and pipe:
            pipe.close()
            relay.wait()

    thread = threading.Thread(target=beat, name="hardpoint-freeze-check", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join(1)


def _now() -> float:
    if sys.platform == "linux":  # whose monotonic clock stops while the machine sleeps
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    return time.monotonic()
