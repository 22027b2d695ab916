"""The bridge protocol, which every live game speaks. Others import only what is named here."""

from typing import TYPE_CHECKING

from hardpoint_plugins import _on_first_use

if TYPE_CHECKING:
    from hardpoint_plugins.bridge.command import commands_for
    from hardpoint_plugins.bridge.declared.editor_types import in_lua, in_python
    from hardpoint_plugins.bridge.declared.registry import read_listed
    from hardpoint_plugins.bridge.installer import Address, Installer
    from hardpoint_plugins.bridge.plugin import GamePlugin
    from hardpoint_plugins.bridge.session import GameSession
    from hardpoint_plugins.bridge.settings import GameSettings

__all__ = [
    "Address",
    "GamePlugin",
    "GameSession",
    "GameSettings",
    "Installer",
    "commands_for",
    "in_lua",
    "in_python",
    "read_listed",
]

if not TYPE_CHECKING:
    __getattr__ = _on_first_use(
        __name__, Address="installer", Installer="installer", GamePlugin="plugin", GameSession="session",
        GameSettings="settings", commands_for="command", read_listed="declared.registry",
        in_lua="declared.editor_types", in_python="declared.editor_types",
    )  # fmt: skip
