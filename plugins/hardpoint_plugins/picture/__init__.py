"""The tactical picture. Other plugins import only what is named here."""

from hardpoint_plugins.picture.collector import Watcher
from hardpoint_plugins.picture.detection import Labels, compute_view
from hardpoint_plugins.picture.records import SYMBOLS, Chat, Contact, Mode, Symbol, SymbolChanged, SymbolRequest
from hardpoint_plugins.picture.service import Picture

__all__ = [
    "SYMBOLS",
    "Chat",
    "Contact",
    "Labels",
    "Mode",
    "Picture",
    "Symbol",
    "SymbolChanged",
    "SymbolRequest",
    "Watcher",
    "compute_view",
]
