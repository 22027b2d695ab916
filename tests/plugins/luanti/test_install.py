import tomllib

import pytest
from click.testing import CliRunner

from hardpoint.cli.group import main


def run(*words):
    return CliRunner().invoke(main, ["luanti", *map(str, words)])


def files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def bridge(tmp_path):
    (tmp_path / "world.mt").touch()
    return tmp_path / "worldmods" / "hardpoint"


def test_installing_again_keeps_the_port_and_secret(tmp_path, bridge):
    first = run("install", tmp_path, "--port", 4321).output
    settings = tomllib.loads(first[first.index("[world]") :])
    assert settings["world"]["source"] == "luanti://127.0.0.1:4321"
    assert settings["luanti"]["secret"] in (bridge / "settings.lua").read_text()
    assert run("install", tmp_path).output == first
    assert run("install", tmp_path, "--secret", "new").output == first.replace(settings["luanti"]["secret"], "new")


def test_it_says_to_quit_before_the_settings_are_edited(tmp_path, bridge):
    output = run("install", tmp_path).output
    assert output.index("Quit Luanti") < output.index("secure.http_mods")


@pytest.mark.parametrize("folder", [".minetest", ".var/app/org.luanti.luanti/.minetest"])
def test_for_a_wrong_folder_it_names_one_of_the_users_worlds(tmp_path, monkeypatch, folder):
    monkeypatch.setenv("HOME", str(tmp_path))
    (world := tmp_path / folder / "worlds/home").mkdir(parents=True)
    (world / "world.mt").touch()
    assert str(world) in run("install", tmp_path / "nowhere").output


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_anothers_mod_of_that_name_is_left_alone(tmp_path, bridge, command):
    bridge.mkdir(parents=True)
    (bridge / "init.lua").write_text("-- mine")
    result = run(command, tmp_path)
    assert (result.exit_code, files(bridge)) == (2, {bridge / "init.lua": b"-- mine"})
    assert "not written by Hardpoint" in result.output


def test_an_edited_file_is_neither_replaced_nor_removed(tmp_path, bridge):
    run("install", tmp_path)
    (bridge / "menu.lua").write_text("-- mine")
    before = files(bridge)
    assert "menu.lua" in run("install", tmp_path, "--port", 5).output
    assert files(bridge) == before
    assert "left files" in run("uninstall", tmp_path).output
    assert files(bridge) == {bridge / "menu.lua": b"-- mine"}


def test_uninstall_removes_the_folder(tmp_path, bridge):
    run("install", tmp_path)
    assert "Removed" in run("uninstall", tmp_path).output
    assert not bridge.exists()
    assert "There is no bridge" in run("uninstall", tmp_path).output


def test_bad_input_writes_nothing(tmp_path, bridge):
    assert "no world.mt" in run("install", tmp_path / "nowhere").output
    for secret in ("", 'a"b', "a\\b", "a\n"):
        assert "--secret" in run("install", tmp_path, "--secret", secret).output
    assert not bridge.exists()
