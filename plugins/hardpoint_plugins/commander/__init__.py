"""The commander election. Other plugins import only what is named here."""

from hardpoint_plugins.commander.plugin import Commander, CommanderChanged

__all__ = ["Commander", "CommanderChanged"]
