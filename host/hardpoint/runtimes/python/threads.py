"""Which mod started each thread, so that none fails unseen or outstays the host unnamed."""

import functools
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import NamedTuple
from weakref import WeakKeyDictionary

from hardpoint.core.errors import Place
from hardpoint.core.lifeline import Lifeline
from hardpoint.core.turns import in_host

MARK = "__hardpoint_parent__"
"""The global that holds a `Parent` in each of a mod's modules."""


class Parent(NamedTuple):
    mod: str
    failed: Callable[[BaseException, Place, str], None]
    """Given the error, where the thread was started, and its name."""
    lifeline: Lifeline


class ThreadOrigin(NamedTuple):
    parent: Parent
    place: Place


_origins: WeakKeyDictionary[threading.Thread, ThreadOrigin] = WeakKeyDictionary()


def holding_up_exit() -> list[ThreadOrigin]:
    return [origin for each in threading.enumerate() if not each.daemon and (origin := _origins.get(each))]


@functools.cache
def follow_threads() -> None:
    """Python keeps no record of who started a thread, and one such as `serve_forever` runs none of the mod's code."""
    start = threading.Thread.start

    @functools.wraps(start)
    def start_and_follow(self: threading.Thread) -> None:
        if self.ident is None and (origin := _origin(sys._getframe(1))):
            _origins[self] = origin
            vars(self)["run"] = functools.partial(_run, self, self.run, origin)
        start(self)

    threading.Thread.start = start_and_follow  # type: ignore[method-assign]


def _origin(frame: FrameType | None) -> ThreadOrigin | None:
    while frame and frame.f_code is not _run.__code__:
        if parent := frame.f_globals.get(MARK):
            return ThreadOrigin(parent, Place(frame.f_code.co_filename, frame.f_lineno))
        if in_host(frame):  # a plugin's thread, even if a mod's call caused it
            return None
        frame = frame.f_back
    return _origins.get(threading.current_thread()) if frame else None


def _run(thread: threading.Thread, run: Callable[[], object], origin: ThreadOrigin) -> None:
    try:
        with origin.parent.lifeline.thread_of(origin.parent.mod, *origin.place):
            run()
    except SystemExit:
        pass  # the ordinary way to end a thread early
    except BaseException as error:
        origin.parent.failed(error, origin.place, thread.name)
    finally:
        vars(thread).pop("run", None)
