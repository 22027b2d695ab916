"""The laser-designation registry. Other plugins and mods import only what is named here."""

from hardpoint_plugins.designations.records import (
    Designation,
    DesignationPublished,
    DesignationRemoved,
    Reason,
)
from hardpoint_plugins.designations.service import Designations

__all__ = ["Designation", "DesignationPublished", "DesignationRemoved", "Designations", "Reason"]
