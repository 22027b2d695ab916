"""The commander election, and what peers share. Other plugins import only what is named here."""

from hardpoint_plugins.commander.plugin import Commander, CommanderChanged
from hardpoint_plugins.commander.values import SharedValueChanged

__all__ = ["Commander", "CommanderChanged", "SharedValueChanged"]
