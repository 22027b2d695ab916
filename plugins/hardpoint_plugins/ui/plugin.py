"""Offers the `ui` service."""

from hardpoint import PluginHandle, Record, hookimpl
from hardpoint_plugins.ui.records import MarkAdded, MarkRemoved, Message
from hardpoint_plugins.ui.service import Ui


class UiSettings(Record, frozen=True):
    """There are none, so any key is a mistake."""


class UiPlugin:
    requires = ("world",)
    events = (Message, MarkAdded, MarkRemoved)

    @hookimpl
    def on_start(self, hp: PluginHandle) -> None:
        hp.settings_as(UiSettings)
        hp.provide("ui", Ui(hp, hp.use("world")))
