"""DCS World: its missions, and their scripting environment. Others import only what is named here."""

from hardpoint_plugins.dcs.records import Airfield, FileAttributes, Mgrs, Stand, UnitType
from hardpoint_plugins.dcs.service import Dcs

__all__ = ["Airfield", "Dcs", "FileAttributes", "Mgrs", "Stand", "UnitType"]
