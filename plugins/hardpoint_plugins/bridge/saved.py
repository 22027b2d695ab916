"""The host's end of a link, as a checkpoint holds it."""

from msgspec import Struct

from hardpoint_plugins.bridge.orders import SavedOrders
from hardpoint_plugins.bridge.senders import SavedMessages
from hardpoint_plugins.bridge.unit_reports import SavedUnitReports


class SavedLink(Struct):
    round: str
    heard: int | None
    """How many of the round's facts the rest of the checkpoint has taken in."""
    knows_units: bool
    flags: dict[str, float]
    arrivals: SavedUnitReports
    orders: SavedOrders
    messages: SavedMessages
    unread_flags: dict[str, float] = {}
