"""`hardpoint dcs`."""

import os
import tomllib

import pytest
from click.testing import CliRunner

from hardpoint.cli.group import main
from hardpoint_plugins.bridge import doctors_link
from ports import free_port
from support import hardpoint, wait_for


def dcs(*words):
    return CliRunner().invoke(main, ["dcs", *map(str, words)], catch_exceptions=False)


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_install_adds_one_file_keeps_its_secret_and_uninstall_takes_it_away(tmp_path):
    (tmp_path / "Config").mkdir()
    (tmp_path / "Config/autoexec.cfg").write_text("mine")
    before = files(tmp_path)
    first, again = (
        tomllib.loads(dcs("install", tmp_path, *more).output.partition("\n\n")[2]) for more in (["--port", 4000], [])
    )
    assert first == again
    assert first["world"]["source"] == "dcs://127.0.0.1:4000"
    installed = files(tmp_path)
    assert first["dcs"]["secret"].encode() in installed.pop("Scripts/Hooks/hardpoint.lua")
    assert installed == before
    assert "Removed" in dcs("uninstall", tmp_path).output
    assert files(tmp_path) == before
    assert first["dcs"]["secret"] not in dcs("install", tmp_path).output


@pytest.mark.parametrize("command", ["install", "uninstall"])
@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("Scripts/MissionScripting.lua", "game's own folder"),
        ("Scripts/Hooks/hardpoint.lua", "not Hardpoint's hook"),
        ("DCS.server/Config/options.lua", "Name one"),
    ],
)
def test_what_is_not_ours_is_left_alone(tmp_path, command, file, words):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text("mine")
    result = dcs(command, tmp_path)
    assert (result.exit_code, files(tmp_path)) == (2, {file: b"mine"})
    assert words in result.output


def test_the_doctor_tries_each_command_and_leaves_nothing(server):
    result = dcs("doctor", server.folder)
    passed = {line.split()[1] for line in result.output.splitlines() if line.startswith("ok")}
    assert passed >= {"bridge", "secret", "repeat", "heights", "message", "mark", "laser", "menu", "erase"}
    assert (result.exit_code, "ms in each of the game's frames" in result.output) == (0, True)
    wait_for(lambda: server.drawn() == (0, 0, 0))
    assert server.secret not in result.output


@pytest.mark.parametrize(
    ("wrong", "in_game", "flags"),
    [
        ("port", "", ["--port", None]),
        ("secret", "", ["--secret", "other"]),
        ("game", "open_states = {} begin_loading() finish_loading()", []),
        ("game", "begin_loading()", []),
        ("laser", "api.Spot.createLaser = nil", []),
    ],
)
def test_the_doctor_says_what_is_wrong(server, monkeypatch, wrong, in_game, flags):
    if wrong == "port":
        monkeypatch.setattr(doctors_link, "WAIT_SECONDS", 0.3)
    wait_for(lambda: server.run("return #frame_seconds"))
    server.run(in_game)
    result = dcs("doctor", server.folder, *[flag or free_port() for flag in flags])
    assert result.exit_code == 1
    assert f"Wrong: {wrong}." in result.output


def test_the_doctor_tries_orders_only_when_asked_and_cleans_up(server):
    wait_for(lambda: server.run("return #frame_seconds"))
    assert (dcs("doctor", server.folder).exit_code, server.run("return deeds")) == (0, [])
    result = dcs("doctor", server.folder, "--orders")
    passed = {line.split()[1] for line in result.output.splitlines() if line.startswith("ok")}
    assert passed >= {"spawn", "activate", "route", "remove", "destroy", "explode", "set_emission", "set_flag"}
    server.call("advance", 1)
    added = [deed["name"] for deed in server.run("return deeds") if deed["call"] == "spawn"]
    assert [server.run(f'local u = unit("{name}") return u.dead or not thing(u.id_)') for name in added] == [True] * 4
    assert (result.exit_code, server.run("return flags")) == (0, {"hardpoint_doctor": 0})


def test_a_pause_is_a_note_and_no_fault(server):
    wait_for(lambda: server.run("return #frame_seconds"))
    server.run("paused = true")
    result = dcs("doctor", server.folder, "--orders")
    assert result.exit_code == 0, result.output
    assert ("note   paused" in result.output, "ok     destroy" in result.output) == (True, True)


def test_an_invalid_state_name_is_given_both_its_causes(rig, server):
    server.run("refusal = 'Invalid state name' open_states = {} begin_loading() finish_loading()")
    rig.open(settings=server.settings)
    rig.until(rig.failures)
    rig.host.close()
    report = dcs("doctor", server.folder).output
    for said in (str(rig.failures()), report):
        assert "gate is shut" in said
        assert "2.9.18 shuts it, and later versions only if" in said
        assert "has no 'server' state" in said.replace("\\", "")
    assert "Wrong: game." in report


def test_the_doctor_writes_a_file_as_utf_8_whatever_the_code_page(server):
    wait_for(lambda: server.run("return #frame_seconds"))
    server.run(r'api.Spot.createLaser = function() error("\208\150\209\131\208\186") end')
    result = hardpoint("dcs", "doctor", server.folder, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert "Жук" in result.stdout
    assert "Wrong: laser." in result.stdout


def test_the_doctor_misses_the_hook(tmp_path):
    assert "Wrong: bridge." in dcs("doctor", tmp_path).output
