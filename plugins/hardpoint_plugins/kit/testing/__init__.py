"""Tests for mods. pytest loads this package in every project, so the host is imported only on first use."""

from typing import TYPE_CHECKING

from hardpoint_plugins import _on_first_use

if TYPE_CHECKING:
    from hardpoint_plugins.kit.testing.game import Game
    from hardpoint_plugins.kit.testing.peer import ModError, Peer

__all__ = ["Game", "ModError", "Peer"]

if not TYPE_CHECKING:
    __getattr__ = _on_first_use(__name__, Game="game", ModError="peer", Peer="peer")
