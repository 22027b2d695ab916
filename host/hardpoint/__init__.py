"""Hardpoint: a plugin host for game-mod scripting. This module is its whole public face."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hardpoint.admin import Admin
    from hardpoint.cli.options import finite, run_options
    from hardpoint.cli.output import printable
    from hardpoint.cli.report import Report
    from hardpoint.core.errors import BadValue, HardpointError, MissionError, Place, suggest
    from hardpoint.core.events import Emitted
    from hardpoint.core.holdings import Holdings
    from hardpoint.core.ownership import Handle
    from hardpoint.core.records import Event, Log, ModFailed, ModReloaded, ModStarted, ModStopped, Record
    from hardpoint.core.shapes import convert
    from hardpoint.core.systems import System, SystemInfo
    from hardpoint.handle import Mod
    from hardpoint.hookspecs import hookimpl, hookspec
    from hardpoint.host import Host
    from hardpoint.mission.text import read_text
    from hardpoint.mods.manifest import reserved_ids
    from hardpoint.mods.profiler import Cost, ModCost, Profile, Profiler
    from hardpoint.mods.slot import ModInfo
    from hardpoint.plugins import PluginHandle

__all__ = [
    "Admin",
    "BadValue",
    "Cost",
    "Emitted",
    "Event",
    "Handle",
    "HardpointError",
    "Holdings",
    "Host",
    "Log",
    "MissionError",
    "Mod",
    "ModCost",
    "ModFailed",
    "ModInfo",
    "ModReloaded",
    "ModStarted",
    "ModStopped",
    "Place",
    "PluginHandle",
    "Profile",
    "Profiler",
    "Record",
    "Report",
    "System",
    "SystemInfo",
    "convert",
    "finite",
    "hookimpl",
    "hookspec",
    "printable",
    "read_text",
    "reserved_ids",
    "run_options",
    "suggest",
]

# Imported on first use, so that `hardpoint --help` need not load the host.
_HOMES = {
    "admin": "Admin",
    "cli.output": "printable",
    "cli.options": "finite run_options",
    "cli.report": "Report",
    "core.errors": "BadValue HardpointError MissionError Place suggest",
    "core.events": "Emitted",
    "core.holdings": "Holdings",
    "core.ownership": "Handle",
    "core.records": "Event Log ModFailed ModReloaded ModStarted ModStopped Record",
    "core.shapes": "convert",
    "core.systems": "System SystemInfo",
    "handle": "Mod",
    "hookspecs": "hookimpl hookspec",
    "host": "Host",
    "mission.text": "read_text",
    "mods.manifest": "reserved_ids",
    "mods.profiler": "Cost ModCost Profile Profiler",
    "mods.slot": "ModInfo",
    "plugins": "PluginHandle",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(__import__(f"hardpoint.{module}", fromlist=[name]), name)
        raise AttributeError(f"module 'hardpoint' has no attribute '{name}'")
