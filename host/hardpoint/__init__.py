"""Hardpoint: a plugin host for game-mod scripting. This module is its whole public face."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hardpoint.admin import Admin as Admin
    from hardpoint.check.plugin_check import Check as Check
    from hardpoint.cli.options import finite as finite
    from hardpoint.cli.options import run_options as run_options
    from hardpoint.cli.report import Report as Report
    from hardpoint.cli.screen import printable as printable
    from hardpoint.cli.spool import Spool as Spool
    from hardpoint.core.errors import BadValue as BadValue
    from hardpoint.core.errors import HardpointError as HardpointError
    from hardpoint.core.errors import MissionError as MissionError
    from hardpoint.core.errors import Place as Place
    from hardpoint.core.errors import first_few as first_few
    from hardpoint.core.errors import nearest_name as nearest_name
    from hardpoint.core.errors import suggest as suggest
    from hardpoint.core.events import Emitted as Emitted
    from hardpoint.core.holdings import Holdings as Holdings
    from hardpoint.core.lazy_imports import lazy_import as lazy_import
    from hardpoint.core.ownership import Handle as Handle
    from hardpoint.core.records import Event as Event
    from hardpoint.core.records import Log as Log
    from hardpoint.core.records import ModFailed as ModFailed
    from hardpoint.core.records import ModReloaded as ModReloaded
    from hardpoint.core.records import ModStarted as ModStarted
    from hardpoint.core.records import ModStopped as ModStopped
    from hardpoint.core.records import Record as Record
    from hardpoint.core.systems.schedule import System as System
    from hardpoint.core.systems.schedule import SystemInfo as SystemInfo
    from hardpoint.core.values.shapes import convert as convert
    from hardpoint.core.values.times import clock as clock
    from hardpoint.core.values.times import parse_time as parse_time
    from hardpoint.handle import Mod as Mod
    from hardpoint.hookspecs import hookimpl as hookimpl
    from hardpoint.hookspecs import hookspec as hookspec
    from hardpoint.host import Host as Host
    from hardpoint.install.ready_made import ready_made_mods as ready_made_mods
    from hardpoint.journal.outline import outline_of as outline_of
    from hardpoint.journal.writer import JournalWriter as JournalWriter
    from hardpoint.limits.profiler import Cost as Cost
    from hardpoint.limits.profiler import ModCost as ModCost
    from hardpoint.limits.profiler import Profile as Profile
    from hardpoint.limits.profiler import Profiler as Profiler
    from hardpoint.mission.text import read_text as read_text
    from hardpoint.mission.toml_file import read_toml as read_toml
    from hardpoint.mods.about import Permission as Permission
    from hardpoint.mods.beside import libraries_beside as libraries_beside
    from hardpoint.mods.manifest import reserved_ids as reserved_ids
    from hardpoint.mods.permissions import covers as covers
    from hardpoint.mods.slot import ModInfo as ModInfo
    from hardpoint.plugin_handle import PluginHandle as PluginHandle
    from hardpoint.replay_controls import ReplayControls as ReplayControls
    from hardpoint.storage.output_file import OutputFile as OutputFile
    from hardpoint.system.patience import patiently as patiently
    from hardpoint.system.tls import tls_context as tls_context

# Imported on first use, so that `hardpoint --help` need not load the host.
_HOMES = {
    "admin": "Admin",
    "check.plugin_check": "Check",
    "cli.options": "finite run_options",
    "cli.screen": "printable",
    "cli.report": "Report",
    "cli.spool": "Spool",
    "core.errors": "BadValue HardpointError MissionError Place first_few nearest_name suggest",
    "core.events": "Emitted",
    "core.holdings": "Holdings",
    "core.lazy_imports": "lazy_import",
    "core.ownership": "Handle",
    "core.records": "Event Log ModFailed ModReloaded ModStarted ModStopped Record",
    "core.systems.schedule": "System SystemInfo",
    "core.values.shapes": "convert",
    "core.values.times": "clock parse_time",
    "handle": "Mod",
    "hookspecs": "hookimpl hookspec",
    "host": "Host",
    "install.ready_made": "ready_made_mods",
    "journal.outline": "outline_of",
    "journal.writer": "JournalWriter",
    "limits.profiler": "Cost ModCost Profile Profiler",
    "mission.text": "read_text",
    "mission.toml_file": "read_toml",
    "mods.about": "Permission",
    "mods.beside": "libraries_beside",
    "mods.manifest": "reserved_ids",
    "mods.permissions": "covers",
    "mods.slot": "ModInfo",
    "plugin_handle": "PluginHandle",
    "replay_controls": "ReplayControls",
    "storage.output_file": "OutputFile",
    "system.patience": "patiently",
    "system.tls": "tls_context",
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _HOMES.values() for name in names.split())

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(__import__(f"hardpoint.{module}", fromlist=[name]), name))
        raise AttributeError(f"module 'hardpoint' has no attribute '{name}'")
