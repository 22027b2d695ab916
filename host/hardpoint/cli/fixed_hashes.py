"""Python gives a set of texts another order in each process, unless it is told not to as it starts."""

import os
import signal
import subprocess
import sys

from hardpoint.cli.hangup import Hangup

_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000


def start_again_with_fixed_hashes() -> None:
    """Returns only in a process that has them, or that cannot."""
    if not sys.flags.hash_randomization or sys.flags.ignore_environment:
        return
    command, environment = [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"}
    if sys.platform != "win32":
        os.execve(sys.executable, command, environment)
    else:  # which cannot replace a process. The child gets Ctrl-C and the closing of the window by itself.
        _end_children_with_this_process()
        for each in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(each, lambda *_: None)
        with Hangup().heard():
            status = subprocess.call(command, env=environment, close_fds=False)
        sys.exit(status)


if sys.platform == "win32":

    def _end_children_with_this_process() -> None:
        import ctypes
        from ctypes import wintypes

        system = ctypes.WinDLL("kernel32")
        system.CreateJobObjectW.restype = system.GetCurrentProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(system.CreateJobObjectW(None, None))
        limits = (wintypes.DWORD * (36 if sys.maxsize > 2**32 else 28))()  # a JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        limits[4] = _KILL_ON_CLOSE
        system.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        system.AssignProcessToJobObject(job, wintypes.HANDLE(system.GetCurrentProcess()))
