"""Asks the system whether any program has a file open for writing."""

import os
import signal
import sys
from pathlib import Path

_SHARE_READ_AND_DELETE, _SHARING_VIOLATION = 0x5, 32


def is_open_for_writing(file: Path) -> bool | None:
    """None if the system will not say: on macOS, and on Linux for another user's file or on a network share."""
    if sys.platform == "win32":
        import _winapi

        try:
            handle = _winapi.CreateFile(str(file), _winapi.GENERIC_READ, _SHARE_READ_AND_DELETE, 0, 3, 0, 0)
        except OSError as error:
            return error.winerror == _SHARING_VIOLATION
        _winapi.CloseHandle(handle)
        return False
    if sys.platform == "linux":
        import fcntl

        try:
            with os.fdopen(os.open(file, os.O_RDONLY | os.O_NONBLOCK), "rb") as opened:
                # A writer that comes during the lease has a signal sent to us. The usual one would end the process.
                fcntl.fcntl(opened, fcntl.F_SETSIG, signal.SIGURG)
                fcntl.fcntl(opened, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return True if _is_on_own_disk(file) else None
        except OSError:
            return None
        return False
    return None


def _is_on_own_disk(file: Path) -> bool:
    """A network share refuses a lease in the same words when it merely has none to give."""
    try:
        device, mounts = file.stat().st_dev, Path("/proc/self/mountinfo").read_text(errors="replace").splitlines()
    except OSError:
        return False
    kinds = [line.partition(" - ")[2] for line in mounts if f" {os.major(device)}:{os.minor(device)} " in line]
    return not any(kind.startswith(("nfs", "cifs", "smb")) for kind in kinds)
