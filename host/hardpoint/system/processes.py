"""Ties a child process to its parent, and tells how a process has ended."""

import contextlib
import os
import signal
import sys
from typing import IO, Any

_EXTENDED_LIMITS, _KILL_ON_CLOSE, _SET_PARENT_DEATH_SIGNAL = 9, 0x2000, 1

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    KILLED = (1, 9, 15, 0xFFFFFFFF)
    """The statuses that Task Manager, taskkill and their like leave."""

    def end_children_with_this_process() -> None:
        system = ctypes.WinDLL("kernel32")
        system.CreateJobObjectW.restype = system.GetCurrentProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(system.CreateJobObjectW(None, None))
        limits = (wintypes.DWORD * (36 if sys.maxsize > 2**32 else 28))()  # a JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        limits[4] = _KILL_ON_CLOSE
        system.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        system.AssignProcessToJobObject(job, wintypes.HANDLE(system.GetCurrentProcess()))

    def handle_for_child(file: int) -> int:
        os.set_inheritable(file, True)
        return msvcrt.get_osfhandle(file)

    def inherited(handle: int) -> int:
        return msvcrt.open_osfhandle(handle, os.O_BINARY)

else:
    KILLED = (-signal.SIGKILL,)

    def end_children_with_this_process() -> None:
        """Here it is the child that sees to it."""

    def handle_for_child(file: int) -> int:
        os.set_inheritable(file, True)
        return file

    def inherited(handle: int) -> int:
        return handle


def nameless_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # which spares each start the import of tempfile
        with contextlib.suppress(OSError):
            return os.fdopen(os.memfd_create("hardpoint"), "r+b")
    import tempfile

    return tempfile.TemporaryFile()


def end_with_parent() -> None:
    """Even while frozen."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)


def ends_for_memory() -> str:
    """Changes each time that Linux ends a process to get memory."""
    with contextlib.suppress(OSError), open("/proc/vmstat") as lines:  # noqa: PTH123 (a start would wait for pathlib)
        return next((line for line in lines if "oom_kill" in line), "")
    return ""


def tell_systemd(news: bytes) -> None:
    if sys.platform == "linux" and (address := os.environ.get("NOTIFY_SOCKET")):
        import socket

        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
            line.sendto(news, socket.MSG_DONTWAIT, "\0" + address[1:] if address[0] == "@" else address)


def signals_to_stop() -> list[Any]:
    """Besides those of `Hangup`."""
    return [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
