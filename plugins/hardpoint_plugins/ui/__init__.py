"""What players see: messages, map marks and menus. Other plugins import only what is named here."""

from hardpoint_plugins.ui.records import (
    Audience,
    Mark,
    MarkAdded,
    MarkOptions,
    MarkRemoved,
    MenuItem,
    MenuOptions,
    Message,
    MessageOptions,
    Offset,
    Shape,
)
from hardpoint_plugins.ui.service import Ui

__all__ = [
    "Audience",
    "Mark",
    "MarkAdded",
    "MarkOptions",
    "MarkRemoved",
    "MenuItem",
    "MenuOptions",
    "Message",
    "MessageOptions",
    "Offset",
    "Shape",
    "Ui",
]
