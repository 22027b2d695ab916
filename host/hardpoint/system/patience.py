"""Windows moves or deletes nothing that is open, and virus scanners and file watchers open each new file briefly."""

import errno
import os
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

SECONDS = 1.0
_MAY_PASS = (errno.EACCES, errno.ENOTEMPTY)


def patiently(work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """Calls `work`, and tries again for up to a second while Windows says that a file is in use."""
    give_up = time.monotonic() + SECONDS
    while True:
        try:
            return work(*args, **kwargs)
        except OSError as error:
            if os.name != "nt" or error.errno not in _MAY_PASS or time.monotonic() > give_up:
                raise
            time.sleep(0.01)
