"""Tests for mods. pytest loads this package in every project, so the host is imported only on first use."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hardpoint_plugins.kit.testing.game import Game
    from hardpoint_plugins.kit.testing.peer import ModError, Peer

__all__ = ["Game", "ModError", "Peer"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        from hardpoint_plugins.kit.testing import game, peer

        return getattr(game if name == "Game" else peer, name)
