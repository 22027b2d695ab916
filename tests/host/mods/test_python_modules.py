import gc
import sys
import weakref
from pathlib import Path

import pytest

from support import Rig, on_start

VENDOR = "import os, sys\nsys.path.insert(0, os.path.join(os.path.dirname(__file__), 'vendor'))\n"
FROM_ABOVE = "sys.path.append(os.path.dirname(os.path.dirname(__file__))); from MOD.vendor import helper"


@pytest.fixture(autouse=True)
def _own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize(
    "how", ["import helper", "import importlib; helper = importlib.import_module('helper')", FROM_ABOVE]
)
def test_vendored_code_reloads_and_is_not_shared(rig, how):
    for mod in "ab":
        rig.mod(f"{mod}/main.py", f"{VENDOR}{how.replace('MOD', mod)}\n" + on_start("hp.log(helper.WORD)"))
        rig.mod(f"{mod}/vendor/helper.py", f"WORD = '{mod}'")
    rig.open()
    rig.save("a/vendor/helper.py", "WORD = 'new'")
    assert rig.logs() == ["a", "b", "new"]
    assert "helper" not in sys.modules


def test_a_mod_discovers_its_modules_and_data(rig):
    body = """
        import importlib.resources, pkgutil, rules
        hp.log([each.name for each in pkgutil.iter_modules(rules.__path__)])
        hp.log(importlib.import_module("rules.night") is importlib.import_module(".night", "rules") is rules.night)
        hp.log(importlib.resources.files("rules").joinpath("a.txt").read_text())
        hp.log(pkgutil.get_data("rules", "a.txt").decode())
    """
    rig.mod("m/main.py", on_start(body))
    for name in ("__init__.py", "night.py", "test_night.py", "a.txt"):
        rig.write(f"mods/m/rules/{name}", "1")
    rig.open()
    assert [text.lower() for text in rig.logs()] == ["['night']", "true", "1", "1"]


def test_a_pickle_gives_the_class_of_the_version_that_reads_it(rig, tmp_path):
    body = f"""
        file = pathlib.Path({str(tmp_path / "score")!r})
        if file.exists():
            hp.log("own" if type(pickle.loads(file.read_bytes())) is Score else "foreign")
        file.write_bytes(pickle.dumps(Score()))
    """
    source = "import pathlib, pickle\nclass Score: pass\n" + on_start(body)
    rig.mod("m.py", source)
    rig.open().close()
    rig.open().reload("m")
    other = Rig(tmp_path / "other")
    other.mod("m.py", source)
    other.open().close()
    rig.host.close()
    assert rig.logs() + other.logs() == ["own"] * 3
    assert [name for name in sys.modules if name.startswith("hardpoint_mod_")] == []


def test_an_old_version_is_freed(rig):
    rig.mod("m/main.py", "import rules.night")
    rig.mod("m/rules/night.py", "class Rule: pass")
    host = rig.open()
    (old,) = [weakref.ref(each.Rule) for name, each in sys.modules.items() if name.endswith(".rules.night")]
    host.reload("m")
    host.step(0.1)
    gc.collect()
    assert old() is None


def test_a_hook_outside_main_gets_a_warning_whose_advice_works(rig):
    rig.mod("m/main.py", "import lib.radar")
    rig.mod("m/lib/radar.py", on_start("hp.log('ran')"))
    rig.open()
    rig.save("m/main.py", "from lib.radar import on_start")
    (text,) = rig.warnings()
    assert "radar.py:2" in text
    assert "`from lib.radar import on_start`" in text
    assert rig.logs() == ["ran"]


def library(rig, id, more="", **files):
    rig.write(f"mods/{id}/mod.toml", f"library = true\n{more}")
    for name, source in files.items():
        rig.write(f"mods/{id}/{name}.py", source)


def user(rig, id, body):
    rig.write(f"mods/{id}/mod.toml", 'requires = { geo = "*" }')
    rig.mod(f"{id}/main.py", on_start(body))


def test_each_mod_has_its_own_copy_of_a_library_and_reloads_with_it(rig):
    library(rig, "base", units="FIRST = 1")
    library(
        rig,
        "geo",
        'requires = { base = "*" }',
        grid="from own import seen",
        own="import base.units as u\nseen = [u.FIRST]",
    )
    for id in "ab":
        user(rig, id, "import geo.grid\ngeo.grid.seen.append(hp.id)\nhp.log(geo.grid.seen)")
    rig.open()
    rig.save("base/units.py", "FIRST = 2")
    assert rig.logs() == ["[1, 'a']", "[1, 'b']", "[2, 'a']", "[2, 'b']"]


@pytest.mark.parametrize(
    ("body", "file", "line", "words"),
    [
        ("from geo import grid; grid.f()", "geo/grid.py", 2, "ZeroDivisionError"),
        ("import geo.gird", "a/main.py", 4, "No module named 'geo.gird'"),
    ],
)
def test_an_error_with_a_library_is_at_its_line(rig, body, file, line, words):
    library(rig, "geo", grid="def f():\n    1 / 0")
    user(rig, "a", body)
    rig.open()
    failure = rig.failure()
    assert (failure.mod, Path(failure.file).match(file), failure.line) == ("a", True, line)
    assert words in failure.message


@pytest.mark.parametrize(
    "files",
    [
        {
            "main.py": on_start("import geo.grid, grid\nhp.log(geo.grid.SIZE if grid is geo.grid else 0)"),
            "grid.py": "from geo.units import SIZE",
            "units.py": "SIZE = 7",
        },
        {"main.lua": 'print(require("grid"))', "grid.lua": 'return require("geo.units")', "units.lua": "return 7"},
    ],
)
def test_a_library_with_a_main_file_finds_its_modules_by_its_own_id(rig, files):
    library(rig, "geo")
    for name, source in files.items():
        rig.mod(f"geo/{name}", source)
    rig.open()
    assert rig.logs() == ["7"]


def test_a_missing_module_names_the_settings_that_supply_it(rig):
    library(rig, "geo", grid="SIZE = 7")
    rig.mod("a.py", on_start("import geo.grid"))
    rig.open()
    failure = rig.failure()
    assert failure.line == 4
    assert 'requires = { geo = "*" }' in failure.message
    assert "`packages`" in failure.message
