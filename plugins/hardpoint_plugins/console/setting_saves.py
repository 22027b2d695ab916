"""Saves mods' settings on a thread of its own.

These requests bypass the journal, since they may hold a secret. It gets the saved file, without secrets, as it gets
any other edit. They are no `Actions`, so a replay cannot reach them.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from hardpoint import BadValue, HardpointError, PluginHandle
from hardpoint_plugins.console.protocol import AdminRequest, Reply

SAVES = ("save_setting", "setting_outcome")


class SettingSaves:
    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._thread = ThreadPoolExecutor(1, "hardpoint-settings")
        self._edit: Any = None
        """The latest save, until its outcome is known. The worker makes one at a time, and never sees this."""

    def start(self, request: AdminRequest, send: Callable[[Reply], None]) -> None:
        """`send` is called on the frame's thread."""
        mod, key, *rest = request.arguments
        try:
            settings = self._hp.admin.settings(mod)
        except HardpointError as error:
            send(Reply(request.id, 409, str(error)))
            return

        def save() -> None:
            self._edit = settings.save(tuple(key), *rest)

        def outcome() -> object:
            edit, self._edit = self._edit, None
            return settings.outcome(tuple(key), edit)

        future = self._thread.submit(save if request.action == "save_setting" else outcome)
        future.add_done_callback(lambda done: self._hp.post(partial(send, _reply(request, done))))

    def close(self) -> None:
        self._thread.shutdown()


def _reply(request: AdminRequest, done: Future[Any]) -> Reply:
    if error := done.exception():
        return Reply(request.id, 422 if isinstance(error, BadValue) else 409, str(error))
    return Reply(request.id, 200, done.result())
