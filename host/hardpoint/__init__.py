"""Hardpoint: a plugin host for game-mod scripting. This module is its whole public face."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hardpoint.admin import Admin
    from hardpoint.check.plugin_check import Check
    from hardpoint.cli.options import finite, run_options
    from hardpoint.cli.output import printable
    from hardpoint.cli.report import Report
    from hardpoint.cli.spool import Spool
    from hardpoint.core.errors import BadValue, HardpointError, MissionError, Place, first_few, nearest_name, suggest
    from hardpoint.core.events import Emitted
    from hardpoint.core.holdings import Holdings
    from hardpoint.core.lazy_imports import lazy_import
    from hardpoint.core.ownership import Handle
    from hardpoint.core.records import Event, Log, ModFailed, ModReloaded, ModStarted, ModStopped, Record
    from hardpoint.core.systems.schedule import System, SystemInfo
    from hardpoint.core.values.shapes import convert
    from hardpoint.core.values.times import clock, parse_time
    from hardpoint.handle import Mod
    from hardpoint.hookspecs import hookimpl, hookspec
    from hardpoint.host import Host
    from hardpoint.install.ready_made import ready_made_mods
    from hardpoint.journal.outline import outline_of
    from hardpoint.journal.writer import JournalWriter
    from hardpoint.limits.profiler import Cost, ModCost, Profile, Profiler
    from hardpoint.mission.text import read_text
    from hardpoint.mission.toml_file import read_toml
    from hardpoint.mods.about import Permission
    from hardpoint.mods.beside import libraries_beside
    from hardpoint.mods.manifest import reserved_ids
    from hardpoint.mods.permissions import covers
    from hardpoint.mods.slot import ModInfo
    from hardpoint.plugin_handle import PluginHandle
    from hardpoint.replay_controls import ReplayControls
    from hardpoint.storage.output_file import OutputFile
    from hardpoint.system.patience import patiently
    from hardpoint.system.tls import tls_context

__all__ = [
    "Admin",
    "BadValue",
    "Check",
    "Cost",
    "Emitted",
    "Event",
    "Handle",
    "HardpointError",
    "Holdings",
    "Host",
    "JournalWriter",
    "Log",
    "MissionError",
    "Mod",
    "ModCost",
    "ModFailed",
    "ModInfo",
    "ModReloaded",
    "ModStarted",
    "ModStopped",
    "OutputFile",
    "Permission",
    "Place",
    "PluginHandle",
    "Profile",
    "Profiler",
    "Record",
    "ReplayControls",
    "Report",
    "Spool",
    "System",
    "SystemInfo",
    "clock",
    "convert",
    "covers",
    "finite",
    "first_few",
    "hookimpl",
    "hookspec",
    "lazy_import",
    "libraries_beside",
    "nearest_name",
    "outline_of",
    "parse_time",
    "patiently",
    "printable",
    "read_text",
    "read_toml",
    "ready_made_mods",
    "reserved_ids",
    "run_options",
    "suggest",
    "tls_context",
]

# Imported on first use, so that `hardpoint --help` need not load the host.
_HOMES = {
    "admin": "Admin",
    "check.plugin_check": "Check",
    "cli.output": "printable",
    "cli.options": "finite run_options",
    "replay_controls": "ReplayControls",
    "storage.output_file": "OutputFile",
    "cli.report": "Report",
    "cli.spool": "Spool",
    "core.errors": "BadValue HardpointError MissionError Place first_few nearest_name suggest",
    "core.events": "Emitted",
    "core.holdings": "Holdings",
    "core.lazy_imports": "lazy_import",
    "core.ownership": "Handle",
    "system.patience": "patiently",
    "core.records": "Event Log ModFailed ModReloaded ModStarted ModStopped Record",
    "system.tls": "tls_context",
    "core.values.shapes": "convert",
    "core.systems.schedule": "System SystemInfo",
    "core.values.times": "clock parse_time",
    "handle": "Mod",
    "hookspecs": "hookimpl hookspec",
    "host": "Host",
    "install.ready_made": "ready_made_mods",
    "journal.outline": "outline_of",
    "journal.writer": "JournalWriter",
    "mission.text": "read_text",
    "mission.toml_file": "read_toml",
    "mods.about": "Permission",
    "mods.beside": "libraries_beside",
    "mods.manifest": "reserved_ids",
    "limits.profiler": "Cost ModCost Profile Profiler",
    "mods.permissions": "covers",
    "mods.slot": "ModInfo",
    "plugin_handle": "PluginHandle",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(__import__(f"hardpoint.{module}", fromlist=[name]), name))
        raise AttributeError(f"module 'hardpoint' has no attribute '{name}'")
