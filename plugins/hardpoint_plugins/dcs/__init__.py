"""DCS World: its missions, their scripting environment, and the live link. Others import only what is named here."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hardpoint_plugins.dcs.records import Airfield, DcsLinkChanged, FileAttributes, Mgrs, Stand, UnitType
    from hardpoint_plugins.dcs.service import Dcs

__all__ = ["Airfield", "Dcs", "DcsLinkChanged", "FileAttributes", "Mgrs", "Stand", "UnitType"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """On first use, so that `hardpoint --help` can list the command without loading a host."""
        if name not in __all__:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        from hardpoint_plugins.dcs import records, service

        return getattr(service if name == "Dcs" else records, name)
