"""Messages between hosts. Other plugins import only what is named here."""

from hardpoint_plugins.net.in_process import InProcessNetwork, Partition
from hardpoint_plugins.net.network import Arrival, Network
from hardpoint_plugins.net.records import NetSettings, NetStats, PeerJoined, PeerLeft, Transport
from hardpoint_plugins.net.service import Net

__all__ = [
    "Arrival",
    "InProcessNetwork",
    "Net",
    "NetSettings",
    "NetStats",
    "Network",
    "Partition",
    "PeerJoined",
    "PeerLeft",
    "Transport",
]
