"""Weapons that fly to a unit, a place or a laser spot. Other plugins and mods import only what is named here."""

from hardpoint_plugins.weapons.service import FireOptions, Weapons
from hardpoint_plugins.weapons.shown import ShowOptions

__all__ = ["FireOptions", "ShowOptions", "Weapons"]
