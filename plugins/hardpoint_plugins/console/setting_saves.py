"""Saves mods' settings on a thread of its own.

These requests bypass the journal, since they may hold a secret. It gets the saved file, without secrets, as it gets
any other edit. They are no `Actions`, so a replay cannot reach them.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from hardpoint import BadValue, HardpointError, PluginHandle
from hardpoint_plugins.console.protocol import Reply, Request

SAVES = {"save_setting": "save", "setting_outcome": "outcome"}
"""Each request, and the method of a mod's settings that answers it."""


class SettingSaves:
    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._thread = ThreadPoolExecutor(1, "hardpoint-settings")

    def start(self, request: Request, send: Callable[[Reply], None]) -> None:
        """`send` is called on the frame's thread."""
        mod, key, *rest = request.arguments
        try:
            work = getattr(self._hp.admin.settings(mod), SAVES[request.action])
        except HardpointError as error:
            send(Reply(request.id, 409, str(error)))
            return
        future = self._thread.submit(work, tuple(key), *rest)
        future.add_done_callback(lambda done: self._hp.post(partial(send, _reply(request, done))))

    def close(self) -> None:
        self._thread.shutdown()


def _reply(request: Request, done: Future[Any]) -> Reply:
    if error := done.exception():
        return Reply(request.id, 422 if isinstance(error, BadValue) else 409, str(error))
    return Reply(request.id, 200, done.result())
