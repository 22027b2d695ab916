"""Windows moves or deletes nothing that is open, and virus scanners and file watchers open each new file briefly."""

import errno
import os
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

SECONDS = 1.0
_MAY_PASS = (errno.EACCES, errno.ENOTEMPTY)


def patiently(work: Callable[..., Result], *arguments: object) -> Result:
    """Tries again for a moment, if Windows refuses for a reason that may pass."""
    give_up = time.monotonic() + SECONDS
    while True:
        try:
            return work(*arguments)
        except OSError as error:
            if os.name != "nt" or error.errno not in _MAY_PASS or time.monotonic() > give_up:
                raise
            time.sleep(0.01)
