"""A start loads only what its mission uses, and what it puts off costs neither a mod nor a paced frame."""

import subprocess
import sys

import pytest

from hardpoint import lazy_import
from hardpoint.core.values.signatures import Signature
from support import COMMAND, on_start

HEAVY = {"aiohttp", "asyncio", "chardet", "dulwich", "numba", "numpy", "prometheus_client", "pyproj", "rich", "tomlkit"}
SLOW = "import time\nbegan = time.thread_time()\nwhile time.thread_time() < began + 0.3: pass\nanswer = 42"


@pytest.mark.parametrize("command", [("run", "--fast", "--for", "1"), ("check",)])
def test_a_mission_with_one_lua_mod_imports_no_heavy_library(rig, command, monkeypatch):
    for colours in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(colours, raising=False)
    rig.write(
        "mission.toml", '[[world.units]]\nname = "Jörg"\nside = "red"\nkind = "vehicle"\nposition = { x = 0, z = 0 }'
    )
    rig.write("mods/m/mod.toml", 'version = "1.0"')
    rig.mod("m/main.lua", 'hp.log(hp.use("world").unit("Jörg").side)')
    program = [sys.executable, "-X", "importtime", *COMMAND[1:], *command, rig.folder]
    result = subprocess.run(program, capture_output=True, encoding="utf-8", timeout=60, check=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in result.stderr.splitlines()}
    assert "lupa" in imported
    assert imported & HEAVY == set()


@pytest.fixture
def slow(rig, monkeypatch):
    monkeypatch.syspath_prepend(rig.write("site/slow_library.py", SLOW).parent)
    yield lazy_import("slow_library")
    del sys.modules["slow_library"]


def test_a_postponed_import_is_not_held_against_the_mod_that_needs_it(rig, slow):
    class Library:
        def __init__(self, hp):
            hp.provide("library", {"answer": lambda: slow.answer})

    rig.mod("m.lua", 'hp.after(1, function() hp.log(hp.use("library").answer()) end)')
    host = rig.open(plugins={"library": Library})
    assert "slow_library" not in sys.modules
    host.advance(2)
    assert (rig.logs(), rig.failures()) == (["42"], [])


def test_nor_is_it_held_against_a_python_mod_that_reaches_it_by_another_way(rig, slow):
    ask = "lambda: hp.log(importlib.import_module('slow_library').answer)"
    rig.mod("m.py", on_start(f"import importlib\nhp.after(1, {ask})"))
    rig.open().advance(2)
    assert (rig.logs(), rig.failures()) == (["42"], [])


def test_a_postponed_library_that_is_missing_fails_only_its_use(rig):
    missing = lazy_import("missing_library")
    rig.open().step(0.05)
    with pytest.raises(ModuleNotFoundError, match="missing_library"):
        missing.answer()


def test_no_built_in_service_takes_a_type_that_cannot_be_checked(rig):
    """A start does not read their annotations, so it could not warn of this."""
    services = rig.open()._kernel.services._provided
    calls = [(f"{name}.{member}", call) for name in services for member, call in services[name].calls.items()]
    assert "world.unit" in dict(calls)
    assert [label for label, call in calls if Signature(label, call, True).unchecked] == []


@pytest.mark.parametrize("play", [lambda host: host.step(0.05), lambda host: host.run(0.05)], ids=["step", "run"])
def test_postponed_imports_are_made_before_a_frame_that_somebody_waits_for(rig, slow, play):
    rig.mod("m.lua", "hp.after(0, function() hp.log('now') end)")
    host, seen = rig.open(), []
    host.on("log", lambda _: seen.append("slow_library" in sys.modules))
    play(host)
    assert seen == [True]


def test_a_fast_run_takes_a_save_that_comes_before_it_hears_of_files(rig):
    rig.mod("m.lua", "hp.log('old')")
    rig.open(watch=True, _fast=True)
    rig.mod("m.lua", "hp.log('the new one')")
    rig.until(lambda: "the new one" in rig.logs())
    assert rig.logs() == ["old", "the new one"]


def test_a_file_that_a_python_mod_leaves_open_is_written_out_at_the_exit(rig):
    note = rig.folder / "note.txt"
    rig.mod("m.py", on_start(f"import json\njson.note = open({str(note)!r}, 'w')\njson.note.write('kept')"))
    subprocess.run([*COMMAND, "run", rig.folder, "--fast", "--for", "1"], capture_output=True, timeout=60, check=True)
    assert note.read_text() == "kept"
