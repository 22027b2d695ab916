"""Wires the `http` service to the host's settings and its stop."""

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.http.hosts import AllowList
from hardpoint_plugins.http.service import Http, Outbox
from hardpoint_plugins.http.stand_in import StandIn


class HttpPlugin:
    @hookimpl
    def on_start(self, hp: PluginHandle) -> None:
        self._allowed = AllowList(hp)
        self._outbox = Outbox(hp, self._allowed)
        hp.provide("http", Http(hp, self._allowed, self._outbox))
        if isinstance(sender := self._outbox.sender, StandIn):
            hp.provide("_http", {"requests": sender.requests, "answer": sender.answer})

    @hookimpl
    def on_settings(self) -> None:
        self._allowed.read_settings()

    @hookimpl
    def on_stop(self, hp: PluginHandle) -> None:
        if given_up := self._outbox.sender.close():
            hp.warn(f"stopped with {given_up} request(s) unanswered, which may not have arrived.")
