"""DCS World: its missions, their scripting environment, and the live link. Others import only what is named here."""

from typing import TYPE_CHECKING

from hardpoint_plugins import _on_first_use

if TYPE_CHECKING:
    from hardpoint_plugins.dcs.catalogue.airfield_places import airfields_on
    from hardpoint_plugins.dcs.records import Airfield, DcsLinkChanged, Mgrs, Stand, UnitType
    from hardpoint_plugins.dcs.service import Dcs

__all__ = ["Airfield", "Dcs", "DcsLinkChanged", "Mgrs", "Stand", "UnitType", "airfields_on"]

if not TYPE_CHECKING:
    _homes = dict.fromkeys(__all__, "records") | {"Dcs": "service", "airfields_on": "catalogue.airfield_places"}
    __getattr__ = _on_first_use(__name__, **_homes)
