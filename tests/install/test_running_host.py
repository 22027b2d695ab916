"""Changes that a running host takes."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from hardpoint.journal.reader import Reader
from hardpoint.mods.change import Change, FolderMoves
from hardpoint.mods.change_request import ChangeRequest, ask_host
from mod_sources import files_under, lua_mod
from support import Process, hardpoint, wait_for

COUNT = "hp.state.coins = (hp.state.coins or 0) + 1"
MIGRATE = "hp.migrate(2, function() hp.state.gold, hp.state.coins = hp.state.coins * 10, nil end)"


def needs(library, versions):
    return f'requires.geo = "{versions}"\nsources.geo = "{library.url}"'


def happenings(rig):
    """Since it was last asked, and once the watcher has had time to see the files too."""
    rig.idle(1)
    found = [(each.event, each.data.mod) for each in rig.seen if each.event.startswith("mod_")]
    rig.seen.clear()
    return found


def running(rig):
    return {each.id: each.version for each in rig.host.mods() if each.status == "running" and not each.error}


def test_each_change_is_one_reload_and_a_mod_changes_with_its_library(admin, rig, server):
    geo = server.repository("geo").release("1.0", manifest="library = true")
    pay = server.repository("pay").release("1.0", COUNT, needs(geo, "<2"))
    rig.open(watch=True)
    assert "Installed pay 1.0. It is running." in admin.does("add", pay.url, "--yes")
    assert happenings(rig) == [("mod_started", "geo"), ("mod_started", "pay")]
    geo.release("2.0", manifest="library = true"), pay.release("2.0", COUNT, needs(geo, ">=2"))
    for command, version in (("update", "2.0"), ("rollback", "1.0")):
        admin.does(command, "pay")
        assert happenings(rig) == [("mod_reloaded", "geo"), ("mod_reloaded", "pay")]
        assert running(rig) == admin.versions() == {"geo": version, "pay": version}
    pay.release("3.0", COUNT)
    admin.does("update", "pay")
    assert happenings(rig) == [("mod_reloaded", "pay"), ("mod_stopped", "geo")]
    admin.does("remove", "pay"), admin.does("add", pay.url, "--yes")
    assert rig.host.state("pay") == {"coins": 5}


def test_listening_for_changes_leaves_nothing_behind(rig):
    rig.open(watch=True).close()
    assert [each.name for each in rig.folder.iterdir()] == ["mission.toml"]


def test_an_update_that_does_not_start_is_taken_back(admin, rig, server):
    pay = server.repository("pay").release("1.0", COUNT)
    admin.does("add", pay.url, "--yes")
    rig.open(watch=True), happenings(rig)
    pay.release("2.0", 'error("no good")')
    assert "main.lua:2: no good" in admin.is_refused("update", "pay")
    assert (happenings(rig), running(rig)) == ([("mod_failed", "pay")], {"pay": "1.0"})
    assert "no good" in admin.is_refused("add", server.repository("shop").release("1.0", 'error("no good")').url, "-y")
    assert rig.status() == {"pay": "running"}


def test_a_library_that_had_started_and_migrated_is_taken_back_with_its_state(admin, rig, server):
    kept = "library = true\npersist = true"
    geo = server.repository("geo").release("1.0", "hp.state.coins = hp.state.coins or 7", kept)
    pay = server.repository("pay").release("1.0", manifest=needs(geo, "<2"))
    admin.does("add", pay.url, "--yes")
    rig.open(watch=True)
    geo.release("2.0", MIGRATE, kept), pay.release("2.0", 'error("no good")', needs(geo, ">=2"))
    admin.is_refused("update", "pay")
    for _ in range(2):
        assert (running(rig), rig.host.state("geo")) == ({"geo": "1.0", "pay": "1.0"}, {"coins": 7})
        rig.host.close(), rig.open()


def test_a_migration_in_a_librarys_user_is_taken_back_too(admin, rig, server):
    library = {"mod.toml": 'version = "1"\nlibrary = true', "bank.lua": ""}
    geo = server.repository("geo").commit(library, "v1")
    admin.does("add", geo.url, "--yes")
    for id, start in (("alpha", "hp.state.coins = hp.state.coins or 7"), ("beta", "")):
        rig.write(f"mods/{id}/mod.toml", 'requires.geo = "*"\npersist = true')
        rig.mod(f"{id}/main.lua", f'{start} require("geo.bank")')
    rig.open(watch=True)
    bank = f'local hp = require("hardpoint") {MIGRATE}'  # beta has no coins
    geo.commit({"mod.toml": 'version = "2"\nlibrary = true', "bank.lua": bank}, "v2")
    admin.is_refused("update", "geo")
    for _ in range(2):
        assert (running(rig), rig.host.state("alpha")) == ({"geo": "1", "alpha": "0", "beta": "0"}, {"coins": 7})
        rig.host.close(), rig.open()


@pytest.mark.parametrize("is_installed", [True, False])
def test_a_mod_that_was_not_running_is_stopped_again_with_its_state_as_it_was(admin, rig, server, is_installed):
    geo = server.repository("geo").release("1.0", f"assert(not hp.state.coins) {COUNT}", "persist = true")
    admin.does("add", geo.url, "--yes")
    rig.open().close()
    rig.host = None
    if not is_installed:
        admin.does("remove", "geo")
    rig.open(watch=True)
    geo.release("2.0", MIGRATE, "persist = true")
    admin.is_refused("add", server.repository("pay").release("1.0", 'error("no good")', needs(geo, ">=2")).url, "-y")
    assert rig.status() == ({"geo": "failed"} if is_installed else {})
    rig.host.close()
    rig.host = None
    assert json.loads(admin.command("state", "show", "geo").stdout) == {"coins": 1}


def test_a_state_that_does_not_persist_does_not_come_back_from_an_earlier_run(admin, rig, server):
    pay = server.repository("pay").release("1.0", COUNT)
    admin.does("add", pay.url, "--yes")
    rig.open(watch=True)
    pay.release("2.0", MIGRATE), admin.does("update", "pay")
    rig.host.close(), rig.open(watch=True)
    assert "starts with an empty state" in admin.does("rollback", "pay", "--yes")


def test_a_request_that_a_killed_command_left_changes_nothing(admin, rig, server):
    rig.open(watch=True)
    (change := Change(rig.folder)).claim().close()
    change.stage("another", {"pay": {"main.lua": b""}}, b"", b"", FolderMoves(["pay"], {}, {}, ""))
    with ThreadPoolExecutor(1) as thread:
        asking = thread.submit(ask_host, rig.folder / ".hardpoint", ChangeRequest("killed", ("shop",), {}))
        rig.until(asking.done)
    assert (bool(asking.result().problems), change.is_staged("another"), rig.status()) == (True, True, {})


def test_a_library_that_breaks_a_mod_which_uses_it_is_taken_back(admin, rig, server):
    geo = server.repository("geo").commit({"mod.toml": 'version = "1"\nlibrary = true', "grid.lua": "return 1"}, "v1")
    admin.does("add", geo.url, "--yes")
    rig.write("mods/mine/mod.toml", 'requires.geo = "*"'), rig.mod("mine/main.lua", 'require("geo.grid")')
    rig.open(watch=True)
    geo.commit({"mod.toml": 'version = "2"\nlibrary = true', "squares.lua": "return 1"}, "v2")
    assert "geo.grid" in admin.is_refused("update", "geo")
    assert running(rig) == {"geo": "1", "mine": "0"}


@pytest.mark.parametrize("manifest", ["persist = true", ""])
def test_a_rollback_over_a_migration_brings_back_the_state_and_keeps_what_it_replaces(admin, rig, server, manifest):
    pay = server.repository("pay").release("1.0", COUNT, manifest)
    admin.does("add", pay.url, "--yes")
    rig.open(watch=True)
    pay.release("2.0", MIGRATE, manifest)
    admin.does("update", "pay"), happenings(rig)
    assert "seconds old" in admin.is_refused("rollback", "pay")
    assert (rig.host.state("pay"), happenings(rig)) == ({"gold": 10}, [])
    admin.does("rollback", "pay", "--yes")
    assert (rig.host.state("pay"), happenings(rig)) == ({"coins": 2}, [("mod_reloaded", "pay")])
    assert json.loads(admin.command("state", "show", "pay", "--copy", 2).stdout) == {"gold": 10}


def test_a_rollback_over_no_migration_keeps_the_state_and_one_with_no_copy_says_so(admin, rig, server):
    pay = server.repository("pay").release("1.0", COUNT).release("2.0", f"{MIGRATE} {COUNT}")
    admin.does("add", pay.url, "--yes")
    rig.open(watch=True)
    pay.release("2.1", f"{MIGRATE} {COUNT}")
    admin.does("update", "pay"), admin.does("rollback", "pay")
    assert rig.host.state("pay") == {"coins": 3}
    assert "starts with an empty state" in admin.does("update", "pay", "--to", "1.0", "--yes")
    assert (rig.host.state("pay"), running(rig)) == ({"coins": 1}, {"pay": "1.0"})


def test_state_restore_works_on_a_running_mod_and_on_one_that_is_not(admin, rig):
    rig.write("mods/pay/mod.toml", "persist = true"), rig.mod("pay/main.lua", f"{COUNT} assert(hp.state.coins < 4)")
    rig.open(watch=True), rig.host.reload("pay"), rig.host.reload("pay")
    assert "--copy 1" in admin.command("state", "restore", "pay", "--copy", 0).stdout
    assert rig.host.state("pay") == json.loads(admin.command("state", "show", "pay").stdout) == {"coins": 1}
    refused = admin.command("state", "restore", "pay", "--copy", 1)
    assert (refused.exit_code, "left as it is" in refused.stderr, rig.host.state("pay")) == (2, True, {"coins": 1})
    rig.write("mission.toml", 'mission.disabled = ["pay"]'), rig.host.reload()
    assert admin.command("state", "restore", "pay", "--copy", 1).exit_code == 0
    assert json.loads(admin.command("state", "show", "pay").stdout) == {"coins": 3}


@pytest.mark.slow
def test_a_night_with_changes_replays_the_same_and_its_journal_has_no_address(admin, rig, server):
    pay = server.repository("pay").release("1.0", f"{COUNT} hp.log(hp.state.coins)", 'permissions.world = ["kick"]')
    with Process(rig.folder, rig.folder, "--journal", "night.journal", "--for", 300) as process:
        process.wait_for("commander_changed", seconds=120)
        admin.does("add", pay.url, "--yes")
        pay.release("1.1", 'error("no good")'), admin.is_refused("update", "pay")
        pay.release("2.0", MIGRATE), admin.does("update", "pay")
        admin.does("rollback", "pay", "--yes")
        process.wait_for("log", text="2")
        journal = rig.folder / "night.journal"
        wait_for(lambda: "restored" in hardpoint("replay", journal).stdout, seconds=90)
    files = admin.files()
    replayed = hardpoint("replay", journal, "--diff")
    assert ("differ" in replayed.stdout + replayed.stderr, admin.files()) == (False, files), replayed.stdout
    assert "pay.git" not in repr(list(Reader(journal)))


@pytest.mark.slow
def test_an_update_that_kills_the_host_leaves_the_old_version(admin, rig, server):
    pay = server.repository("pay").release("1.0")
    admin.does("add", pay.url, "--yes")
    pay.commit({"mod.toml": lua_mod("2.0")["mod.toml"], "main.py": "import os; os._exit(3)"}, "v2.0")
    with Process(rig.folder, rig.folder, "--for", 300) as process:
        process.wait_for("mod_started", seconds=120)
        assert "stopped or crashed" in admin.is_refused("update", "pay", "--yes", "--trust")
    rig.open()
    assert running(rig) == {"pay": "1.0"}


@pytest.mark.slow
def test_a_removal_that_was_made_is_said_to_be_though_the_host_then_dies(admin, rig, server):
    main = "import os\nfrom hardpoint import hookimpl\n@hookimpl\ndef on_stop(hp): os._exit(3)"
    admin.does("add", server.file("pay.py", main.encode()), "--yes", "--trust")
    with Process(rig.folder, rig.folder, "--for", 300) as process:
        process.wait_for("mod_started", seconds=120)
        said = admin.does("remove", "pay")
    assert ("Removed pay" in said, "stopped or crashed" in said, files_under(rig.mods)) == (True, True, {})
