import json
import re

import pytest

from support import hardpoint


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--python"]])
def test_a_new_mission_runs_checks_and_passes_its_tests(tmp_path, flags):
    folder = tmp_path / "ma première"
    hardpoint("new", "mission", folder, "--with", "jtac", *flags, check=True)
    hardpoint("new", "mission", folder, "--with", "seeker", check=True)
    hardpoint("new", "mod", folder / "mods/second", *flags, check=True)
    output = hardpoint("run", folder, "--fast", "--for", 20, check=True).stdout
    assert (output.count("Welcome, Pilot!"), "Missile 1 hit Tank" in output) == (2, True)
    hardpoint("check", folder, check=True)
    assert "7 passed" in hardpoint("test", folder, check=True).stdout
    for toml in folder.rglob("*.toml"):
        assert json.loads((toml.parent / re.match("#:schema (.*)", toml.read_text())[1]).read_text())["properties"]


def test_a_new_mod_stands_alone_with_its_own_editor_settings(tmp_path):
    hardpoint("new", "mod", "scout", cwd=tmp_path, check=True)
    assert "started scout" in hardpoint("run", "scout", "--for", 0, cwd=tmp_path, check=True).stdout
    assert "1 passed" in hardpoint("test", cwd=tmp_path / "scout", check=True).stdout
    (library,) = json.loads((tmp_path / "scout/.luarc.json").read_text())["workspace.library"]
    assert (tmp_path / "scout" / library / "hardpoint.lua").exists()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["mission", "."], "nothing was written, since these exist: mission.toml"),
        (["mod", "mods/m"], "these exist: mods"),
        (["mission", "other", "--with", "jtak"], "Did you mean 'jtac'?"),
        (["mod", "mods/world"], "cannot be called 'world'"),
    ],
)
def test_it_never_overwrites_and_a_refusal_writes_nothing(rig, args, message):
    rig.mod("m/main.py", "# mine")
    before = contents(rig.folder)
    result = hardpoint("new", *args, cwd=rig.folder)
    assert (result.returncode, message in result.stderr, contents(rig.folder)) == (2, True, before)
