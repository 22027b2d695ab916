"""The `hardpoint` program. It imports next to nothing until it knows that this process is the one to do the work."""

import contextlib
import gc
import importlib
import sys

from hardpoint.cli.fixed_hashes import start_again_with_fixed_hashes
from hardpoint.cli.leaving import leave_despite_threads, quick_exit
from hardpoint.supervisor.hosted import lifeline

SUPERVISED, FIXED_HASHES = ("run", "replay"), ("simulate", "test")
OPEN_A_HOST = ("run", "replay", "simulate", "check")


def main() -> None:
    command = "".join(sys.argv[1:2])
    with quick_exit() if command in OPEN_A_HOST else contextlib.nullcontext():
        _run(command)


def _run(command: str) -> None:
    status, supervised = 1, lifeline()
    if command in SUPERVISED and not supervised:
        from hardpoint.supervisor.run import supervise

        sys.exit(supervise())
    if command in FIXED_HASHES:
        start_again_with_fixed_hashes()
    try:
        if command in OPEN_A_HOST:
            _import_host()
        from hardpoint.cli import group

        group.main(prog_name="hardpoint")
    except SystemExit as leaving:
        status = leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
        if supervised:
            supervised.tell(status=status, phase="ended")
        raise
    except Exception as error:
        if supervised:
            supervised.tell(error=type(error).__name__)
        raise
    finally:
        leave_despite_threads(status)


def _import_host() -> None:
    """What imports make is never garbage, so the collector is spared it: now, between frames, and at the exit."""
    gc.disable()
    try:
        from hardpoint.core.installed import built_in_plugins

        for module in ("hardpoint.cli.group", "hardpoint.cli.report", *(each.module for each in built_in_plugins())):
            with contextlib.suppress(Exception):  # its own import says what is wrong
                importlib.import_module(module)
        gc.freeze()
    except KeyboardInterrupt:  # as click would, had it begun
        sys.exit("Aborted!")
    finally:
        gc.enable()
