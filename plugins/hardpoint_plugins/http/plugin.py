"""Wires the `http` service to the host's settings and its stop."""

import contextlib
from typing import TYPE_CHECKING

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.http.hosts import AllowList, HostAndPort
from hardpoint_plugins.http.service import Http, Outbox
from hardpoint_plugins.http.stand_in import StandIn

if TYPE_CHECKING:
    from hardpoint import Check


class HttpPlugin:
    @hookimpl
    def on_start(self, hp: PluginHandle) -> None:
        self._allowed = AllowList(hp)
        hp.admin.permission_lists.append(self._allowed.of)
        self._outbox = Outbox(hp, self._allowed)
        hp.provide("http", Http(hp, self._allowed, self._outbox))
        if isinstance(sender := self._outbox.sender, StandIn):
            hp.provide("_http", {"requests": sender.requests, "answer": sender.answer})

    @hookimpl
    def on_settings(self) -> None:
        self._allowed.read_settings()

    @hookimpl
    def on_check(self, hp: PluginHandle, check: "Check") -> None:
        requests = {mod: place for mod, call, place in reversed(check.calls()) if call == "http.request"}
        for mod, place in requests.items():
            hosts = set()
            for text in check.texts_of(mod):
                with contextlib.suppress(ValueError):
                    hosts.add(origin := HostAndPort.of(text))
                    self._allowed.note_use(mod, origin, is_sure=False)  # it may be only a link for players
            if not (hosts or hp.asked_by(mod)):
                hp.note_unasked(mod, "the host of this request", False, place)

    @hookimpl
    def on_stop(self, hp: PluginHandle) -> None:
        if given_up := self._outbox.sender.close():
            hp.warn(f"stopped with {given_up} request(s) unanswered, which may not have arrived.")
