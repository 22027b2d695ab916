"""Opens the transport that the settings name, and lets other plugins onto the network."""

import re

from msgspec.structs import replace

from hardpoint import PluginHandle, hookimpl, hookspec
from hardpoint_plugins.net.network import Network
from hardpoint_plugins.net.records import NetSettings, PeerJoined, PeerLeft, Transport, Unplugged
from hardpoint_plugins.net.service import Net

NATS_SCHEMES = ("nats://", "tls://")


class NetHooks:
    @hookspec(firstresult=True)
    def open_net_transport(self, peer: int, settings: NetSettings) -> Transport | None:
        """Open a transport, or return None if `settings.url` is not of this plugin's kind."""

    @hookspec
    def join_network(self, network: Network) -> None:
        """Add this plugin's topics. Called once, when `net` starts."""


class NetPlugin:
    events = (PeerJoined, PeerLeft)
    hookspecs = NetHooks

    def __init__(self, hp: PluginHandle) -> None:
        self._hp = hp
        self._settings = hp.settings_as(NetSettings)
        hp.peer = self._settings.id
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", self._settings.channel):
            raise hp.setting_error("must be letters, digits, - and _.", "channel")

    @hookimpl
    def on_start(self) -> None:
        hp, settings = self._hp, self._settings
        self._notify = hp.inlet("notices", tuple[str, str], self._show_notice)
        if hp.admin.dry:
            # Only opening it would show whether another plugin knows the scheme.
            others_may_know = len(hp.hooks.open_net_transport.get_hookimpls()) > 1
            transport, known = None, others_may_know or str(settings.url).startswith(NATS_SCHEMES)
        elif hp.dry:  # with no address, only a simulated network answers
            transport, known = hp.hooks.open_net_transport(peer=settings.id, settings=replace(settings, url=None)), True
        else:
            transport = hp.hooks.open_net_transport(peer=settings.id, settings=settings)
            known = transport is not None
            if settings.url:
                hp.admin.needs_real_time("the server in net.url, whose peers follow the fastest clock")
        if settings.url and not known:
            raise hp.setting_error("is of no known kind; write it as nats://host:4222 or tls://host:4222.", "url")
        if hp.ask("has_peers", bool, lambda: transport is not None, False) and hp.admin.replaying:
            transport = Unplugged()
        self._network = network = Network(hp, transport, settings.share_deaths)
        if transport:
            hp.own(transport.close)
            hp.inlet("packets", tuple[int, bytes], network._arrive, network._poll)
            hp.on("stop", lambda: network.send(leaving=True))
            hp.system("send", lambda components, dt: network.send(), {"point": "post_frame"})
        hp.provide("net", Net(hp, network))
        hp.hooks.join_network(network=network)

    def _show_notice(self, notice: tuple[str, str]) -> None:
        state, text = notice
        {"up": self._hp.log, "down": self._hp.warn, "refused": self._hp.report}[state](text)

    @hookimpl
    def on_tick(self) -> None:
        if not self._network.alone:
            self._network._expire_peers()

    @hookimpl
    def open_net_transport(self, settings: NetSettings) -> Transport | None:
        if not settings.url or not settings.url.startswith(NATS_SCHEMES):
            return None
        try:
            from hardpoint_plugins.net.nats_transport import NatsTransport
        except ImportError:
            raise self._hp.setting_error(
                'needs the nats extra: run pip install ".[nats]" in the clone.', "url"
            ) from None
        return NatsTransport(self._hp, settings, self._notify)
