import sys

import pytest

from hardpoint import libraries_beside


def library(rig, id, files, manifest=""):
    rig.write(f"mods/{id}/mod.toml", f"library = true\n{manifest}")
    for name, text in files.items():
        rig.write(f"mods/{id}/{name}", text)


def user(rig, id, source, needs="geo"):
    rig.write(f"mods/{id}/mod.toml", f'requires = {{ {needs} = "*" }}')
    return rig.write(f"mods/{id}/main.lua", source)


@pytest.mark.parametrize("file", ["grid.lua", "grid.py"])
def test_a_saved_library_reloads_its_users_unless_the_save_is_bad(rig, file):
    library(rig, "geo", {"grid.lua": "n = 1", "grid.py": "n = 1"})
    library(rig, "nav", {"route.py": ""}, 'requires = { geo = "*" }')
    user(rig, "a", "print('started')", needs="nav")
    host = rig.open()
    rig.write(f"mods/geo/{file}", "n = 2")
    host.reload("geo")
    assert rig.logs("a") == ["started"] * 2
    path = rig.write(f"mods/geo/{file}", "\nn = = 3")
    host.reload("geo")
    assert (rig.failure().file, rig.failure().line) == (str(path), 2)
    assert rig.logs("a") == ["started"] * 2
    assert set(rig.status().values()) == {"running"}


def test_missing_packages_give_the_install_command_at_their_line(rig):
    rig.write("mods/m/mod.toml", """\npackages = ["msgspec", "pluggy<1", "not-here>=2", "x; python_version<'3'"]""")
    rig.write("mods/m/main.py", "")
    rig.open()
    assert rig.failure().line == 2
    assert sys.executable in rig.failure().message
    assert '-m pip install "pluggy<1" "not-here>=2"\n' in rig.failure().message


def test_each_lua_mod_has_its_own_copy_of_a_library(rig, lua):
    library(rig, "geo", {"grid.lua": 'return require("util")', "util.lua": "return { n = 0 }"})
    for id in "ab":
        lua('local g = require("geo.grid") g.n = g.n + 1 hp.log(g.n .. "")', id, 'requires = { geo = "*" }')
        rig.write(f"mods/{id}/util.lua", "error('not the one meant')")
    host = rig.open()
    rig.write("mods/geo/util.lua", "return { n = 5 }")
    host.reload("geo")
    assert rig.logs() == ["1", "1", "6", "6"]


def test_an_error_is_at_the_librarys_line_and_mending_it_starts_the_mod(rig):
    library(rig, "geo", {"grid.lua": "\nerror('no')"})
    user(rig, "a", 'require("geo.grid")')
    host = rig.open()
    assert (rig.failure().file, rig.failure().line) == (str(rig.mods / "geo/grid.lua"), 2)
    rig.write("mods/geo/grid.lua", "return 1")
    host.reload("geo")
    assert rig.status()["a"] == "running"


def test_a_library_that_is_not_required_names_the_mend(rig):
    library(rig, "geo", {"grid.lua": ""})
    rig.write("mods/a.lua", '\nrequire("geo.grid")')
    rig.open()
    assert rig.failure().line == 2
    assert 'requires = { geo = "*" }' in rig.failure().message


def test_a_test_finds_libraries_beside_its_mod(rig):
    library(rig, "geo", {"grid.lua": ""})
    library(rig, "unused", {"grid.lua": ""})
    library(rig, "nav", {"route.lua": ""}, 'requires = { geo = "*" }')
    mod = user(rig, "a", "", needs="nav").parent
    assert libraries_beside([mod], []) == [rig.mods / "nav", rig.mods / "geo"]
    assert libraries_beside([mod], [rig.mods]) == []


def test_a_module_may_read_package_and_the_standard_streams_as_it_loads(rig, lua):
    lua('require("lib").out:write("a", 1, "\\n") assert(io == nil and package.loadlib == nil and package.path == "")')
    rig.write("mods/m/lib.lua", 'print(_G.package.config:sub(1, 1)) require("string") return { out = io.stdout }')
    rig.open()
    assert (rig.logs(), rig.failures()) == (["/", "a1"], [])


def test_the_debug_module_is_a_stand_in(rig, lua):
    lua('for name in pairs(require("lib")) do hp.log(name) end assert(debug == nil)')
    rig.write("mods/m/lib.lua", "return require 'debug'")
    rig.open()
    assert (rig.logs(), rig.failures()) == (["traceback"], [])


def test_a_file_for_a_newer_lua_is_an_error_only_when_required(rig):
    path = rig.write("mods/m/bits.lua", "\nreturn 1 << 2")
    rig.write("mods/m/main.lua", "print('up')")
    host = rig.open()
    assert rig.logs()[-1] == "up"
    assert rig.warnings()[0].startswith(f"{path}:2: this file is not Lua 5.1")
    rig.write("mods/m/main.lua", "require('bits')")
    host.reload("m")
    assert (rig.failure().file, rig.failure().line) == (str(path), 2)
