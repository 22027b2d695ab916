"""Python gives a set of texts another order in each process, unless it is told not to as it starts."""

import os
import signal
import subprocess
import sys

from hardpoint.system.hangup import Hangup
from hardpoint.system.processes import end_children_with_this_process


def start_again_with_fixed_hashes() -> None:
    """Returns only in a process that has them, or that cannot."""
    if not sys.flags.hash_randomization or sys.flags.ignore_environment:
        return
    command, environment = [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"}
    if sys.platform != "win32":
        os.execve(sys.executable, command, environment)
    else:  # which cannot replace a process. The child gets Ctrl-C and the closing of the window by itself.
        end_children_with_this_process()
        for each in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(each, lambda *_: None)
        with Hangup().heard():
            status = subprocess.call(command, env=environment, close_fds=False)
        sys.exit(status)
