"""What a mod asks for, the admin's answer, and what its author is told."""

import os
import subprocess

import pytest

from mod_sources import lua_mod, zipped
from support import COMMAND, hardpoint
from web_server import WebServer

ASKS = '[permissions]\nworld = ["kick", "luanti.give"]\nhttp = ["discord.com"]'


def python_mod(version, ran):
    return {"mod.toml": f'version = "{version}"', "main.py": f"open({str(ran)!r}, 'w').close()"}


def test_show_says_what_a_mod_asks_for_and_names_and_runs_nothing(admin, server):
    ran = admin.rig.folder / "ran"
    files = {"mod.toml": f'description = "Hi\\u001b[2J\\nIt asks for no permissions."\n{ASKS}'}
    files["main.py"] = f"open({str(ran)!r}, 'w')\nhp.use('world')\nhp.use('ui')"
    said = admin.does("show", server.file("pay.zip", zipped(files)))
    for words in ("throw players off the server", "in a player's inventory", "to discord.com", "can do anything"):
        assert words in said
    assert "services: ui, world.\n  That is only a reading" in said
    assert ("\x1b" in said, "\nIt asks for no" in said, ran.exists(), admin.files()) == (False, False, False, {})


def test_with_no_terminal_it_refuses_and_does_not_wait(admin):
    with subprocess.Popen([*COMMAND, "mods", "add", "hill"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert (process.wait(100), b"--yes" in process.stderr.read(), admin.files()) == (2, True, {})


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("typed", "status"), [(b"y\n", 0), (b"\n", 2)])
def test_at_a_terminal_the_admin_answers(admin, typed, status):
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed)
    result = hardpoint("mods", "add", "hill", stdin=terminal)
    os.close(keyboard), os.close(terminal)
    assert (result.returncode, "[y/N]" in result.stdout, bool(admin.files())) == (status, True, not status)


def test_python_needs_trust_in_a_mod_a_library_or_an_update(admin, server):
    ran = admin.rig.folder / "ran"
    python = server.repository("geo").commit(python_mod("1.0", ran), "v1.0")
    user = server.repository("pay").release("1.0")
    admin.does("add", user.url, "--yes")
    admin.rig.open(watch=True)
    assert "--trust" in admin.is_refused("add", python.url, "--yes")
    user.release("1.1", manifest=f'requires.geo = "*"\nsources.geo = "{python.url}"')
    assert "geo has Python, in main.py" in admin.is_refused("update", "pay", "--yes")
    user.commit(python_mod("1.2", ran), "v1.2")
    assert "pay has Python" in admin.is_refused("update", "pay", "--yes")
    assert "--yes" in admin.is_refused("update", "pay", "--trust")
    assert not ran.exists()
    admin.does("update", "pay", "--yes", "--trust")
    assert ran.exists()
    user.commit(python_mod("1.3", ran), "v1.3")
    admin.does("update", "pay")
    assert admin.versions() == {"pay": "1.3"}


def test_an_update_that_asks_for_more_waits_for_a_new_answer(admin, server):
    repository = server.repository("pay").release("1.0", manifest='permissions.world = ["luanti.*", "heal"]')
    admin.does("add", repository.url, "--yes")
    repository.release("1.1", manifest='permissions.world = ["luanti.give", "heal"]')
    admin.does("update", "pay")
    repository.release("1.2", manifest=ASKS)
    said = admin.is_refused("update", "pay")
    assert ("(kick)" in said, "discord.com" in said, "luanti.give" in said) == (True, True, False)
    admin.does("update", "pay", "--yes")
    assert (admin.lock()["pay"]["world"], admin.lock()["pay"]["http"]) == (["kick", "luanti.give"], ["discord.com"])
    admin.does("rollback", "pay")
    assert (admin.lock()["pay"]["world"], "http" in admin.lock()["pay"]) == (["luanti.give", "heal"], False)


def test_what_the_admin_takes_out_of_the_lock_does_not_run_or_come_back(admin, server):
    ran = admin.rig.folder / "ran"
    files = python_mod("1.0", ran) | {"mod.toml": f'version = "1.0"\n{ASKS}'}
    repository = server.repository("pay").commit(files, "v1.0")
    admin.does("add", repository.url, "--yes", "--trust")
    repository.commit(files | {"mod.toml": f'version = "1.1"\n{ASKS}'}, "v1.1")
    admin.does("update", "pay")
    lock = (admin.rig.folder / "mods.lock").read_text()
    admin.rig.write("mods.lock", lock.replace('"kick", ', "").replace("trusted = true", ""))
    assert "mods.lock does not trust" in admin.command("check", ".").output
    admin.rig.open(watch=True)
    assert "--trust" in admin.is_refused("rollback", "pay", "--yes")
    assert (admin.rig.status(), ran.exists()) == ({"pay": "failed"}, False)
    admin.does("rollback", "pay", "--trust")
    assert (admin.rig.status(), admin.lock()["pay"]["world"]) == ({"pay": "running"}, ["luanti.give"])
    admin.rig.write("mods.lock", (admin.rig.folder / "mods.lock").read_text().replace("trusted = true", ""))
    admin.rig.until(lambda: admin.rig.status() == {"pay": "failed"})


def test_only_the_answer_permits_a_request_and_the_lock_is_followed_as_it_is_saved(admin, server):
    with WebServer() as web:
        code = f'hp.every(1, function() hp.log(tostring((pcall(hp.use("http").request, {{ url = "{web.url}" }})))) end)'
        files = lua_mod("1.0", code, f'permissions.http = ["{web.name}"]')
        for name, text in files.items():
            admin.rig.write(f"mods/by_hand/{name}", text)
        admin.rig.open(watch=True)
        admin.does("add", server.file("pay.zip", zipped(files)), "--yes")
        admin.rig.until(lambda: web.seen)
        assert (set(admin.rig.logs("pay")[1:]), set(admin.rig.logs("by_hand")[1:])) == ({"true"}, {"false"})
        lock = (admin.rig.folder / "mods.lock").read_text()
        admin.rig.write("mods.lock", f"<<<<<<< HEAD\n{lock}")
        admin.rig.until(lambda: any("mods.lock:1" in each for each in admin.rig.warnings()))
        assert admin.rig.logs("pay")[-1] == "true"
        admin.rig.write("mods.lock", lock.partition("http = ")[0])
        admin.rig.until(lambda: admin.rig.logs("pay")[-1] == "false")


SPAWN = '{ name = "T", side = "red", kind = "vehicle", position = { x = 0, z = 0 } }'


@pytest.mark.parametrize(
    ("name", "source", "call"),
    [
        ("main.lua", f'\nhp.use("world").spawn({SPAWN})', "spawn"),
        ("main.lua", 'local ui, w, n = hp.use("ui"), hp.use("world"), 3\nhp.after(9, function() w.kick("A", "") end)', "kick"),
        ("main.lua", 'local game = hp.use "luanti"\nhp.after(9, function() game.give("A", "x") end)', "luanti.give"),
        ("main.py", 'def later(hp): hp.use("weapons").fire({})', "explode"),
        ("main.py", 'def later(self): self.w.set_side("A", "red")\ndef start(self, hp): self.w = hp.use("world")', "set_side"),
    ],
)  # fmt: skip
def test_check_tells_an_author_of_a_call_that_was_not_asked_for(admin, name, source, call):
    admin.rig.mod(f"m/{name}", source if source[0] != "\n" else f"--{source}")
    for manifest, status, told in (
        ("[permissions]", 1, True), ("", 0, True), (f'permissions.world = ["{call}"]', 0, False),
    ):  # fmt: skip
        admin.rig.write("mods/m/mod.toml", manifest)
        result = admin.command("check", "mods/m")
        assert (result.exit_code, f"{name}:2: " in result.output and f'uses "{call}"' in result.output) == (
            status,
            told,
        )


def test_check_names_a_host_that_was_not_asked_for_and_a_misspelt_call(admin):
    admin.rig.mod("m/main.lua", 'hp.after(9, function() hp.use("http").request({ url = "https://example.org/a" }) end)')
    admin.rig.write("mods/m/mod.toml", '\npermissions.world = ["spwan"]')
    said = admin.command("check", ".").output
    assert 'uses "example.org"' in said
    assert "mod.toml:2: m asks for 'spwan', which is no call. Did you mean 'spawn'?" in said


def test_check_tells_an_admin_what_the_live_game_will_refuse(admin):
    admin.rig.mod("bouncer.lua", 'hp.after(9, function() hp.use("world").kick("Ann", "") end)')
    admin.rig.write("mission.toml", '[world]\nsource = "luanti://127.0.0.1:1"\nallow.bouncr = ["kick"]')
    admin.does("add", "hill", "--yes")
    said = admin.command("check", ".").output
    assert ('bouncer = ["kick"]' in said, "Did you mean 'bouncer'?" in said, "hill" in said) == (True, True, False)


def test_a_test_fails_for_what_was_not_asked_for_and_only_warns_a_mod_that_asks_for_nothing(admin):
    mod = f"""
        local world = hp.use("world")
        hp.after(1, function() world["sp" .. "awn"]({SPAWN}) end)
        hp.after(1, function() world.move("Ghost", {{ x = 1, z = 1 }}) world.set_flag("a", 1) end)
        hp.after(1, function() hp.use("http").request({{ url = "https://example.org" }}, function() end) end)
        world.spawn({SPAWN.replace('"T"', '"Ghost", virtual = true')})"""
    admin.rig.mod("m/main.lua", mod)
    allow = 'settings = { ["http.allow"] = { m = { "example.org" } } }'
    for manifest, options, status, told in (
        ('permissions.http = ["example.org"]', "", 1, ["spawn"]),
        ('permissions = { world = ["spawn"], http = ["example.org"] }', "", 0, []),
        ("", allow, 0, ["spawn", "example.org"]),
    ):
        admin.rig.write("mods/m/mod.toml", manifest)
        admin.rig.write(
            "mods/m/main_test.lua", f'it("runs", function() game.open({{ {options} }}) game.advance(2) end)'
        )
        result = hardpoint("test", "mods/m")
        named = [each for each in ("spawn", "move", "set_flag", "example.org") if f'uses "{each}"' in result.stdout]
        assert (result.returncode, named) == (status, told), result.stdout
