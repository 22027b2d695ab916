"""A host that starts again while the stand-in game is in the same round."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from dcs_server import DcsServer
from hardpoint import Host
from hardpoint.storage import database
from hardpoint_plugins.bridge import session
from support import hardpoint, on_start, unit, wait_for

COUNTER = """
hp.state.starts = (hp.state.starts or 0) + 1
hp.log(("start %d with %d units"):format(hp.state.starts, #hp.use("world").names()))
"""


@pytest.fixture
def server(tmp_path):
    server = DcsServer(tmp_path)
    server.start()
    server.call("finish_loading")
    server.spawn("Hawk", y=600, side=2, category=1, type="OH-58D", player="Pilot")
    server.spawn("Guard")
    yield server
    server.stop()


@pytest.fixture
def start(rig, server):
    def start(**more):
        if rig.host:
            rig.host.close()
        rig.seen.clear()
        rig.open(settings=server.settings | {"world.allow": {"*": "all"}} | more)
        return linked(rig, server)

    return start


def linked(rig, server):
    world = rig.host.use("world")
    world.set_flag("probe", number := world.flag("probe") + 1)
    rig.until(lambda: server.run("return flags.probe") == number)
    return world


def told(server):
    return [each["text"] for each in server.run("return messages")]


def test_mods_start_on_their_state_and_the_world_and_hear_nothing_again(rig, server, start):
    rig.mod("m.lua", COUNTER)
    rig.write("mission.toml", "[[milestones.entries]]\nname = 'Go'\nat = 100\nmessage = 'Go'")
    world = start()
    server.call("advance", 100)
    server.call("place_mark", 7, "Hawk", "-smoke", 5, 5)
    server.call("kill", "Guard")
    rig.until(lambda: world.is_dead("Guard") and told(server) and rig.events("mark_added"))
    world.set_flag("alarm", 3)
    rig.host.advance(100)
    world = start()
    rig.idle(0.5)
    assert rig.logs("m") == ["start 2 with 1 units"]
    assert (world.flag("alarm"), world.is_dead("Guard"), world.player("Pilot").name) == (3, True, "Hawk")
    assert ([mark.text for mark in rig.host.use("ui").marks()], told(server)) == (["-smoke"], ["Go"])
    assert not {"unit_spawned", "player_joined", "milestone_reached", "mark_added", "round_started"} & {*rig.names()}
    assert (rig.host.now() > 100, rig.host.use("milestones").current().name, rig.warnings()) == (True, "Go", [])


def test_what_happened_meanwhile_arrives_once_with_its_blame(rig, server, start):
    rig.mod("m.lua", 'hp.use("ui").command("hi", function(player) hp.use("ui").message("Hello " .. player) end)')
    server.spawn("Truck")
    start()
    rig.host.close()
    wait_for(lambda: "No host answers" in str(server.run("return log")))
    server.call("slay", "Guard", "Hawk", "M61", "HIT UNIT_LOST DEAD KILL")
    server.call("remove", "Truck")
    server.call("chat", "Pilot", 2, "-hi")
    start()
    rig.until(lambda: len(rig.events("unit_destroyed")) == 2 and told(server))
    deaths = [(each.unit, each.reason, each.by_player) for each in rig.events("unit_destroyed")]
    assert (deaths, told(server)) == ([("Guard", "destroyed", "Pilot"), ("Truck", "removed", None)], ["Hello Pilot"])


def test_a_flag_that_was_never_read_and_that_the_game_has_cleared_meanwhile_is_cleared(rig, server, start):
    start().set_flag("alarm", 3)
    rig.until(lambda: server.run("return flags.alarm") == 3)
    rig.host.close()
    server.run("flags.alarm = 0")
    world = start()
    rig.until(lambda: world.flag("alarm") == 0)
    assert [each.value for each in rig.events("flag_changed") if each.flag == "alarm"] == [0]


def test_an_order_and_a_message_that_had_not_left_are_sent_by_the_next_run(rig, server, start):
    start().spawn(unit("Tank", type="T-55"))
    rig.host.use("ui").message("Tanks!")
    rig.mod("bye.lua", 'hp.on("stop", function() hp.use("ui").message("Goodbye") end)')
    rig.host.reload()
    world = start()
    rig.until(lambda: world.unit("Tank") and told(server))
    assert (told(server), len(rig.events("unit_spawned"))) == (["Tanks!"], 1)


def test_nothing_reaches_the_game_before_it_is_on_disk_and_no_frame_waits(rig, server, start, monkeypatch):
    start()
    disk, update = threading.Event(), database.update
    monkeypatch.setattr(database, "update", lambda *args: (disk.wait(20), update(*args)))
    rig.host.use("ui").message("Paid")
    rig.idle(1)
    assert told(server) == []
    disk.set()
    rig.until(lambda: told(server) == ["Paid"])


def test_a_disk_that_hangs_does_not_stop_the_game(rig, server, start, monkeypatch):
    start()
    disk, update = threading.Event(), database.update
    monkeypatch.setattr("hardpoint.checkpoints.DISK_PATIENCE_SECONDS", 0.3)
    monkeypatch.setattr(database, "update", lambda *args: (disk.wait(20), update(*args)))
    for count in (1, 2):
        rig.host.use("ui").message("Paid")
        rig.until(lambda count=count: len(told(server)) == count)
    assert not disk.is_set()
    disk.set()


def test_a_game_that_calls_late_still_gets_its_round_back(rig, server, start, monkeypatch):
    rig.mod("m.lua", COUNTER + 'if hp.state.starts == 1 then hp.use("ui").message("New game") end')
    start().set_flag("alarm", 1)
    rig.until(lambda: told(server))
    rig.host.close()
    monkeypatch.setattr(session, "RESUME_SECONDS", 0)
    rig.seen.clear()
    world = rig.open(settings=server.settings | {"world.allow": {"*": "all"}}).use("world")
    rig.until(lambda: world.flag("alarm"))
    linked(rig, server)
    assert (rig.logs("m"), told(server)) == (["start 1 with 0 units", "start 2 with 2 units"], ["New game"])


def test_what_mods_did_before_a_late_call_leaves_no_trace(rig, server, start, monkeypatch):
    rig.write("mods/kept/mod.toml", "persist = true")
    rig.mod("kept/main.lua", 'hp.on("milestone_reached", function() hp.state.gold = (hp.state.gold or 0) + 10 end)')
    story = {"milestones.clock": "host", "milestones.entries": [{"name": "Pay", "at": 0.1}]}
    start(**story).set_flag("alarm", 1)
    rig.until(lambda: rig.events("milestone_reached"))
    rig.host.close()
    rig.write("mods/gift/mod.toml", "persist = true")
    rig.mod("gift/main.lua", 'if not hp.state.done then hp.state.done = true; hp.use("ui").message("Gift") end')
    rig.mod("needy.lua", 'hp.log(hp.use("world").unit("Guard").name)')
    monkeypatch.setattr(session, "RESUME_SECONDS", 0)
    with monkeypatch.context() as deaf:
        deaf.setattr(session.GameSession, "_exchange", lambda self: None)
        deaf.setattr(session.GameSession, "_resume_if_same_round", lambda self: False)
        rig.open(settings=server.settings | {"world.allow": {"*": "all"}} | story).advance(1)
    assert (rig.host.state("kept"), rig.status()["needy"]) == ({"gold": 20}, "failed")
    rig.until(lambda: told(server))
    assert (rig.host.state("kept"), rig.status()["needy"], told(server)) == ({"gold": 10}, "running", ["Gift"])


def test_an_order_does_not_pass_into_the_round_that_was_loading(rig, server, start):
    start().spawn(unit("Old", type="T-55"))
    rig.host.close()
    server.run("begin_loading()")
    rig.open(settings=server.settings | {"world.allow": {"*": "all"}})
    rig.idle(0.3)
    server.run("finish_loading()")
    rig.until(lambda: rig.events("round_started"))
    linked(rig, server)
    assert server.run("return unit('Old')") is None
    assert "Old" in [each.unit for each in rig.events("order_failed")]


def test_a_milestone_that_is_renamed_between_the_runs_does_not_happen_again(rig, server, start):
    for name in ("Alarm", "Alert"):
        start(**{"milestones.entries": [{"name": name, "when": {"flag": "probe"}, "message": "Now"}]})
        rig.until(lambda: rig.host.use("milestones").current() and told(server))
    assert (rig.events("milestone_reached"), told(server)) == ([], ["Now"])


def test_a_laser_stays_on_and_is_still_its_mods(rig, server, start):
    rig.mod("m.lua", 'hp.on("m.go", function() hp.use("designations").lase("Eye", 1511, "Guard") end)')
    start()
    rig.host.emit("m.go")
    start()
    assert (len(rig.until(server.spots)), rig.events("designation_published")) == (1, [])
    (rig.mods / "m.lua").unlink()
    rig.host.reload()
    rig.until(lambda: not server.spots())


def test_a_long_save_interval_does_not_fill_the_games_store_of_facts(rig, server, start, monkeypatch):
    monkeypatch.setattr(session, "MOST_UNSAVED", 20)
    start(**{"host.save_interval": 3600})
    rig.idle(0.5)
    saved = (file := rig.folder / ".hardpoint/state.sqlite").read_bytes()
    server.run('for _ = 1, 30 do chat("Pilot", 2, "hi") end')
    rig.until(lambda: file.read_bytes() != saved)


@pytest.mark.parametrize("why", ["a new round", "host.resume"])
def test_otherwise_only_persistent_state_comes_back(rig, server, start, why):
    rig.mod("m.lua", COUNTER)
    rig.write("mods/kept/mod.toml", "persist = true")
    rig.mod("kept/main.lua", COUNTER)
    start().set_flag("alarm", 1)
    rig.host.close()
    server.run("begin_loading() finish_loading()" if why == "a new round" else "flags = {}")
    world = start(**{"host.resume": why == "a new round"})
    assert (rig.host.state("m"), rig.host.state("kept"), world.flag("alarm")) == ({"starts": 1}, {"starts": 2}, 0)


def test_a_restore_between_the_runs_wins(rig, start):
    rig.write("mods/kept/mod.toml", "persist = true")
    rig.mod("kept/main.lua", COUNTER)
    start()
    rig.host.close()
    assert hardpoint("state", "restore", "kept", rig.folder, "--copy", 0).returncode == 0
    start()
    assert rig.host.state("kept") == {"starts": 1}


def test_virtual_units_go_on_unless_the_mission_has_changed_them(rig, start):
    driver = unit("Driver", route=[{"x": 9000, "z": 0, "speed": 10}])
    world = start(**{"world.units": [driver, unit("Dead"), unit("Edited"), unit("Dropped")]})
    world.destroy("Dead")
    world.spawn(unit("Decoy", virtual=True))
    rig.host.advance(100)
    world = start(**{"world.units": [driver, unit("Dead"), unit("Edited", x=5), unit("Added")]})
    assert sorted(world.names()) == ["Added", "Decoy", "Driver", "Edited", "Guard", "Hawk"]
    assert world.unit("Driver").position.x == pytest.approx(10 * rig.host.now())
    assert (world.is_dead("Dead"), world.unit("Edited").position.x, world.group("Dropped")) == (True, 5, None)


def test_a_unit_that_stays_in_a_zone_does_not_enter_it_again(rig, server, start):
    rig.mod("m.lua", 'hp.on("zone_entered", function() end)')
    zones = {"world.zones": [{"name": "Hill", "x": 0, "z": 0, "radius": 100}]}
    start(**zones)
    assert len(rig.events("zone_entered")) == 2
    start(**zones)
    server.spawn("Newcomer")
    assert [each.unit for each in rig.until(lambda: rig.events("zone_entered"))] == ["Newcomer"]


def test_a_large_state_is_saved_with_the_milestone_that_changed_it(rig, server, start):
    rig.mod("m.py", on_start("""
        hp.state.setdefault("ballast", "x" * 2**20)
        pay = lambda event: (hp.state.update(gold=100), hp.use("ui").message("Paid"))
        hp.use("milestones").define([{"name": "Pay", "when": {"flag": "go"}, "run": pay}])
    """))  # fmt: skip
    start(**{"host.save_interval": 1000}).set_flag("go", 1)
    rig.until(lambda: told(server))
    as_if_killed = (rig.folder / ".hardpoint/state.sqlite").read_bytes()
    rig.host.close()
    rig.write(".hardpoint/state.sqlite", as_if_killed)
    start()
    assert (rig.host.state("m")["gold"], rig.events("milestone_reached")) == (100, [])


def test_a_second_host_on_the_same_folder_says_what_it_cannot_do(rig, server, start):
    rig.write("mods/kept/mod.toml", "persist = true")
    rig.mod("kept/main.lua", "")
    with Host.open(rig.folder, watch=False):
        start(**{"mission.disabled": ["kept"]})
        rig.host.use("ui").message("Hello")
        rig.until(lambda: told(server))
    assert any("a restart cannot go on" in each and "in use" in each for each in rig.warnings())


@pytest.mark.parametrize("how", ["chat", "click"])
def test_a_flood_from_players_is_spread_over_frames_and_stops_no_mod(rig, server, start, how):
    rig.mod("m.py", "import time\n" + on_start("""
        def answer(*_):
            end = time.thread_time() + 0.006
            while time.thread_time() < end: pass
            hp.log("answered")
        hp.use("ui").command("hi", answer)
        hp.use("ui").menu("Hi", answer)
    """))  # fmt: skip
    start(**{"host.limits.frame_ms": 50})  # less than a frame's ten answers, and more than one of the monitor's samples
    rig.until(lambda: "Hi" in str(server.menu()))
    server.run(
        f"""for _ = 1, 500 do {'chat("Pilot", 2, "-hi")' if how == "chat" else 'assert(click("Hawk", "Hi"))'} end"""
    )
    rig.until(lambda: len(rig.logs("m")) == 500 or rig.failures())
    assert (rig.failures(), len({each.t for each in rig.seen if each.source == "m"}) >= 50) == ([], True)


def test_a_story_goes_on_with_its_counts_clocks_and_panel_and_stays_ended(rig, server, start):
    entries = [
        {"name": "Beat", "every": 0.2, "times": 3, "add_flag": "beats", "panel": "{flag.beats} beats", "message": "Beat {n}"},
        {"name": "Held", "when": {"flag": "beats", "equals": 3, "for_seconds": 9000}},
        {"name": "End", "when": {"unit_dead": "Guard"}, "outcome": "won"},
    ]  # fmt: skip
    start(**{"milestones.entries": entries})
    rig.until(lambda: "Beat 3" in told(server))
    due = rig.host.use("milestones").why("Held")[0].due
    world = start(**{"milestones.entries": entries})
    assert (world.flag("beats"), rig.host.use("ui").panels("Pilot")) == (3, ("3 beats",))
    assert (rig.host.use("milestones").why("Held")[0].due, rig.events("milestone_reached")) == (pytest.approx(due), [])
    server.call("kill", "Guard")
    rig.until(lambda: rig.events("mission_ended"))
    start(**{"milestones.entries": entries})
    milestones = rig.host.use("milestones")
    assert (milestones.ending().outcome, milestones.reach("Held"), rig.events("mission_ended")) == ("won", False, [])


def test_a_player_has_their_recon_menu_and_layers_back(rig, start):
    start()
    rig.until(lambda: rig.host.use("world").player("Pilot"))
    recon = rig.host.use("recon")
    recon.toggle_layer("Pilot", recon.layers("Pilot")[0].name)
    before = rig.host.use("ui").menus("Pilot")
    start()
    assert (rig.host.use("ui").menus("Pilot"), before[0].label) == (before, "RECON")


def test_a_rollback_just_after_an_update_finds_the_copy(rig, server):
    def mods(*args):
        with ThreadPoolExecutor(1) as thread:
            rig.until((command := thread.submit(hardpoint, "mods", *args, "--yes", cwd=rig.folder)).done)
        assert command.result().returncode == 0, command.result().stderr

    rig.open(settings=server.settings | {"host.save_interval": 900, "world.allow": {"*": "all"}}, watch=True)
    linked(rig, server)
    for version, code in (("1", "hp.state.coins = (hp.state.coins or 0) + 1"), ("2", "hp.migrate(2, print)")):
        rig.write("source/pay/mod.toml", f'version = "{version}"\npersist = true')
        rig.write("source/pay/main.lua", f'local hp = require("hardpoint") {code}')
        mods("add", "source/pay")
    mods("rollback", "pay")
    assert rig.host.state("pay") == {"coins": 2}


def test_an_installed_mod_has_its_permission_and_is_rolled_back_within_the_round(rig, server, start, tmp_path_factory):
    def install(version, code):
        (folder := tmp_path_factory.mktemp("source") / "pay").mkdir()
        (folder / "mod.toml").write_text(f'version = "{version}"\npermissions.world = ["remove"]')
        (folder / "main.lua").write_text(f'local hp = require("hardpoint") {code}')
        hardpoint("mods", "add", folder, "--yes", cwd=rig.folder, check=True)

    install("1", "hp.state.coins = (hp.state.coins or 0) + 1")
    start()
    coins = rig.host.state("pay")["coins"]
    rig.host.close()
    rig.host = Host.open(rig.folder, settings=server.settings, listeners=[rig.seen.append])
    rig.until(lambda: "Guard" in rig.host.use("world").names())
    with ThreadPoolExecutor(1) as thread:
        code = 'hp.migrate(2, function() hp.state.coins = nil end) hp.use("world").remove("Guard")'
        rig.until((updating := thread.submit(install, "2", code)).done)
        updating.result()
    rig.until(lambda: "Guard" not in rig.host.use("world").names())
    rig.host.close()
    assert "seconds old" in hardpoint("mods", "rollback", "pay", "--yes", cwd=rig.folder, check=True).stdout
    start()
    assert (rig.status(), rig.host.state("pay")) == ({"pay": "running"}, {"coins": coins + 2})
