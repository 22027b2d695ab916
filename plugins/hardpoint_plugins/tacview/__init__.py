"""Tacview: recordings and live feeds in, recordings and each side's picture out."""

from hardpoint_plugins.tacview.notes import ImportNoted

__all__ = ["ImportNoted"]
