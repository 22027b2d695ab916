"""What players see and do: messages, marks, menus, commands and effects. Others import only what is named here."""

from hardpoint_plugins.ui.records import (
    Audience,
    CommandOptions,
    Effect,
    Mark,
    MarkAdded,
    MarkOptions,
    MarkRemoved,
    MenuClicked,
    MenuItem,
    MenuOptions,
    Message,
    MessageOptions,
    Offset,
    Shape,
    SmokeColour,
    Text,
)
from hardpoint_plugins.ui.service import Ui, UiAccess

__all__ = [
    "Audience",
    "CommandOptions",
    "Effect",
    "Mark",
    "MarkAdded",
    "MarkOptions",
    "MarkRemoved",
    "MenuClicked",
    "MenuItem",
    "MenuOptions",
    "Message",
    "MessageOptions",
    "Offset",
    "Shape",
    "SmokeColour",
    "Text",
    "Ui",
    "UiAccess",
]
