"""What any live game needs: a library for its plugin, with no id. Others import only what is named here."""

from hardpoint_plugins.link.audience import Addressee
from hardpoint_plugins.link.doctor import Finding, report
from hardpoint_plugins.link.effects import Effects
from hardpoint_plugins.link.marks import Marks, Messages
from hardpoint_plugins.link.menus import Menus
from hardpoint_plugins.link.orders import OrderQueue, Ticket
from hardpoint_plugins.link.session import Sender, Session
from hardpoint_plugins.link.spots import Spots
from hardpoint_plugins.link.surveyor import Surveyor
from hardpoint_plugins.link.tiles import Tiles

__all__ = [
    "Addressee",
    "Effects",
    "Finding",
    "Marks",
    "Menus",
    "Messages",
    "OrderQueue",
    "Sender",
    "Session",
    "Spots",
    "Surveyor",
    "Ticket",
    "Tiles",
    "report",
]
