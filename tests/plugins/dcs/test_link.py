"""The installed hook, in a stand-in game's process, over a real socket."""

import json
import socket
import time

import pytest

from hardpoint import Host, MissionError
from hardpoint_plugins.bridge import session
from hardpoint_plugins.bridge.protocol import proof
from hardpoint_plugins.console import ground_file
from support import Process, hardpoint, unit, wait_for
from web import Console

ODD = "Tha'lah \"]]"
DRAWS = """
local ui = hp.use("ui")
ui.mark("a", { position = { x = 1, z = 2 }, text = "TEXT", shapes = { { shape = "circle", radius = 30 } } })
ui.menu("TEXT/Press", function(player) hp.log("pressed by " .. player) end)
hp.use("designations").lase("Hawk", 1688, { x = 100, y = 0, z = 0 })
"""
RECON_MENU = 9


def link(rig, server, **settings):
    world = rig.open(settings=server.settings | settings).use("world")
    rig.until(lambda: world.player("Pilot"))
    return world


def states(rig):
    return [event.state for event in rig.events("dcs_link_changed")]


def test_units_arrive_with_their_facts_and_follow_the_game(rig, server):
    server.spawn(
        "Radar", x=5, z=6, y=7, heading=90, type="1L13 EWR", group="Site", radar=120_000, attributes={"EWR": True}
    )
    server.spawn("Jet", y=900, speed=200, category=0, side=2)
    server.spawn("Late", late=True)
    server.spawn("Pad", airbase=1)
    server.spawn("Field", airbase=0)
    server.spawn("Depot", static=True, side=0)
    world = link(rig, server)
    rig.until(lambda: world.unit("Depot"))
    assert {unit.name: (unit.side, unit.kind) for unit in world.units()} == {
        "Hawk": ("blue", "helicopter"), "Jet": ("blue", "plane"), "Radar": ("red", "vehicle"), "Pad": ("red", "static"), "Depot": ("neutral", "static"),
    }  # fmt: skip
    radar = world.unit("Radar")
    assert (radar.type, radar.group, radar.attributes, radar.detection_range) == (
        "1L13 EWR",
        "Site",
        ("EWR", "Vehicles"),
        120_000,
    )
    assert (radar.position.x, radar.position.y, radar.position.z, radar.heading) == pytest.approx(
        (5, 7, 6, 90), abs=0.02
    )
    assert (world.unit("Jet").velocity.x, world.unit("Pad").attributes) == (200, ("Helipad",))
    server.run('unit("Radar").z = 50 unit("Late").late = false')
    rig.until(lambda: world.unit("Radar").position.z == 50 and world.unit("Late"))
    assert not world.destroy("Radar")


def test_deaths_removals_players_chat_and_map_marks_come_in(rig, server):
    server.spawn("Wreck")
    server.spawn("Despawned")
    world = link(rig, server)
    rig.until(lambda: len(world.names()) == 3)
    server.call("chat", "Pilot", 2, "tally\tho 100%")
    server.call("chat", "Onlooker", 0, "hello")
    server.call("place_mark", 251658240, "Hawk", "strike here", 10, 20)
    server.run('kill("Wreck") remove("Despawned") unit("Hawk").player = "Other"')
    rig.until(lambda: world.names() == ("Hawk",) and world.player("Other"))
    assert [(event.unit, event.reason) for event in rig.events("unit_destroyed")] == [
        ("Wreck", "destroyed"),
        ("Despawned", "removed"),
    ]
    assert [(line.side, line.sender, line.text) for line in rig.events("chat")] == [
        ("blue", "Pilot", "tally\tho 100%"),
        ("neutral", "Onlooker", "hello"),
    ]
    (mark,) = rig.host.use("ui").marks()
    assert (mark.author, mark.side, mark.text, mark.position.z) == ("Pilot", "blue", "strike here", 20)
    assert mark.position.y == server.run("return api.land.getHeight({ x = 10, y = 20 })") > 0
    server.run('api.trigger.action.removeMark(251658240) spawn({ name = "Wreck", x = 9, z = 9 })')
    rig.until(lambda: world.unit("Wreck") and not rig.host.use("ui").marks())
    assert (world.players(), rig.warnings(), server.marks()) == (("Other",), [], [])


@pytest.mark.parametrize("route", ["server", "mission"])
def test_a_menu_click_starts_recon_and_marks_and_a_laser_spot_appear(rig, server, route):
    server.run(f"open_states = {{ {route} = true }} begin_loading() finish_loading()")
    server.spawn("Hawk", y=600, side=2, category=1, player="Pilot")
    server.spawn(ODD, x=900, type=ODD)
    rig.mod("jtac.lua", """
        hp.on("recon_scan", function(scan)
          hp.use("designations").lase("Hawk", 1688, scan.targets[1].unit)
          hp.use("ui").message("lasing " .. scan.targets[1].unit .. "\\n]======]", { player = scan.player })
        end)""")  # fmt: skip
    link(rig, server)
    rig.until(lambda: server.call("click", "Hawk", "RECON/Ground vehicles [activate] (X)"))
    rig.until(lambda: "RECON/Ground vehicles [deactivate] (X)" in server.menu())
    rig.until(lambda: server.call("click", "Hawk", "RECON/RECON [Start]"))
    rig.until(lambda: server.drawn() == (6, 1, RECON_MENU))
    assert [(mark["text"], mark["coalition"], mark["pos"]["x"]) for mark in server.marks() if "text" in mark] == [
        (ODD, 2, 900)
    ]
    assert server.spots() == [{"source": "Hawk", "code": 1688, "point": {"x": 900, "y": 0, "z": 0}}]
    assert server.run("return messages")[-1] == {"to": "Hawk", "text": f"lasing {ODD}\n]======]", "seconds": 10}
    server.run(f"spawn({{ name = 'Spare', x = 0, z = 0 }}) unit([=[{ODD}]=]).x = 950")
    rig.until(lambda: server.spots()[0]["point"]["x"] == 950)
    server.call("kill", ODD)
    rig.until(lambda: not server.spots())
    assert (rig.failures(), rig.warnings(), server.run("return log")) == ([], [], [])


def test_a_unit_that_only_the_host_has_draws_nothing_in_the_game(rig, server):
    server.spawn("Real", x=900, type="Real")
    world, use = link(rig, server), rig.host.use
    rig.until(lambda: world.unit("Real"))
    world.spawn(unit("Ghost", x=800, type="Ghost", virtual=True))
    use("designations").lase("Ghost", 1111, "Real")
    use("designations").lase("Hawk", 1688, "Real")
    rig.until(lambda: server.call("click", "Hawk", "RECON/Ground vehicles [activate] (X)"))
    rig.until(lambda: "RECON/Ground vehicles [deactivate] (X)" in server.menu())
    use("recon").start("Pilot")
    rig.until(lambda: {mark.unit for mark in use("ui").marks()} >= {"Real", "Ghost"})
    use("ui").mark("last", {"position": {"x": 0, "z": 0}, "text": "last"})
    rig.until(lambda: any(mark.get("text") == "last" for mark in server.marks()))
    assert {mark["text"] for mark in server.marks() if "text" in mark} == {"Real", "last"}
    assert [spot["code"] for spot in server.spots()] == [1688]
    use("designations").lase("Hawk", 1688, "Ghost")
    rig.until(lambda: not server.spots())


def test_a_reload_leaves_no_strays_and_neither_does_a_deleted_mod(rig, server):
    file = rig.mod("m.lua", DRAWS.replace("TEXT", "old"))
    link(rig, server)
    rig.until(lambda: server.drawn() == (2, 1, RECON_MENU + 2))
    spot = server.run("return next(spots)")
    rig.save("m.lua", DRAWS.replace("TEXT", "new"))
    rig.until(
        lambda: (
            "new/Press" in server.menu()
            and "new" in [mark.get("text") for mark in server.marks()]
            and server.drawn() == (2, 1, RECON_MENU + 2)
        )
    )
    assert server.run("return next(spots)") == spot
    file.unlink()
    rig.host.reload()
    rig.until(lambda: server.drawn() == (0, 0, RECON_MENU))


def test_a_killed_host_leaves_no_strays_and_its_successor_links(rig, server):
    rig.mod("m.lua", DRAWS)
    flags = [f"--set={key}={value}" for key, value in server.settings.items()]
    for _ in range(2):
        with Process(rig.folder, rig.folder, *flags):
            wait_for(lambda: server.drawn() == (2, 1, RECON_MENU + 2), seconds=60)
        wait_for(lambda: server.drawn() == (0, 0, 0))


def test_a_server_too_slow_for_any_work_to_fit_in_a_frame_still_links_draws_and_erases(rig, server):
    server.run("costs.status = 0.001")
    rig.mod("m.lua", DRAWS)
    link(rig, server)
    rig.until(lambda: server.drawn() == (2, 1, RECON_MENU + 2))
    rig.host.close()
    wait_for(lambda: server.drawn() == (0, 0, 0))


def test_in_a_pause_nothing_moves_and_commands_still_work(rig, server):
    server.spawn("Jet", y=900, speed=200, category=0)
    world = link(rig, server)
    rig.until(lambda: world.unit("Jet"))
    server.run('paused = true remove("Hawk")')
    rig.host.use("ui").message("hold", {"side": "red"})
    rig.until(
        lambda: (
            server.run("return messages")
            and world.unit("Jet").position.x == pytest.approx(server.call("place", "Jet")["x"], abs=0.02)
        )
    )
    rig.host.advance(5)
    assert (world.unit("Jet").velocity.x, world.players()) == (0, ("Pilot",))
    server.run("paused = false")
    rig.until(lambda: world.unit("Jet").velocity.x == 200 and not world.players())
    assert states(rig) == ["running", "paused", "running"]


def test_a_mission_change_is_a_new_round(rig, server):
    rig.mod("m.lua", DRAWS)
    world, use = link(rig, server), rig.host.use
    use("recon").start("Pilot")
    use("designations").lase("Nobody", 1111, {"x": 5, "z": 5})
    rig.until(lambda: server.drawn() == (2, 2, RECON_MENU + 2))
    server.call("begin_loading")
    rig.until(lambda: states(rig)[-1] == "loading")
    server.call("finish_loading", "Syria")
    server.spawn("Viper", side=2, category=0, player="Pilot")
    rig.until(lambda: server.call("click", "Viper", "TEXT/Press"))
    rig.until(lambda: rig.logs("m"))
    assert (world.names(), use("designations").all(), use("ui").marks(), use("recon").active_scan("Pilot")) == (
        ("Viper",),
        (),
        (),
        None,
    )
    assert (rig.logs("m"), len(rig.events("round_started")), use("dcs").theatre()) == (["pressed by Pilot"], 1, "Syria")
    assert server.drawn()[:2] == (0, 0)
    assert server.run("return next(handlers, (next(handlers))) == nil"), "a second handler would double every event"


def test_the_link_waits_for_the_game_and_survives_its_restart(rig, server, monkeypatch):
    server.stop()
    monkeypatch.setattr(session, "FIRST_CALL_SECONDS", 0.1)
    world = rig.open(settings=server.settings).use("world")
    rig.idle(0.3)
    assert ["no game has called yet. Start a mission" in each for each in rig.warnings()] == [True]
    for name in ("First", "Second"):
        server.stop()
        server.start(table="Sim")
        server.call("finish_loading")
        server.spawn(name)
        rig.until(lambda name=name: world.names() == (name,))
    assert len(rig.events("round_started")) == 1


def test_a_dropped_link_keeps_the_round_and_draws_again(rig, server):
    server.spawn("Gone")
    rig.mod("m.lua", DRAWS)
    world = link(rig, server)
    rig.until(lambda: server.drawn() == (2, 1, RECON_MENU + 2) and world.unit("Gone"))
    before = server.run("return next(spots)")
    server.run('open_states = {} remove("Gone")')
    rig.until(rig.failures)
    assert "script gate is shut" in rig.failure().message
    server.run("open_states = { server = true }")
    rig.until(
        lambda: (
            server.drawn() == (2, 1, RECON_MENU + 2)
            and server.run("return next(spots)") != before
            and world.names() == ("Hawk",)
        )
    )
    assert (rig.events("round_started"), len(rig.events("player_joined"))) == ([], 1)


@pytest.mark.slow
def test_a_host_that_stands_still_for_seconds_loses_nothing(rig, server):
    server.spawn("Tank")
    world = link(rig, server)
    rig.until(lambda: world.unit("Tank"))
    server.call("kill", "Tank")
    server.call("chat", "Pilot", 2, "hello")
    time.sleep(8)
    rig.until(lambda: rig.events("chat") and rig.events("unit_destroyed"))
    assert (rig.events("unit_destroyed")[0].reason, rig.warnings()) == ("destroyed", [])


def test_a_loss_of_events_is_told_and_the_world_is_put_right(rig, server):
    server.spawn("Tank", player="Tanker")
    world = link(rig, server)
    rig.until(lambda: world.player("Tanker"))
    server.run("""
        for id = 1, 70000 do api.trigger.action.markToAll(id, "", { x = 0, y = 0, z = 0 }) api.trigger.action.removeMark(id) end
        place_mark(900000, "Hawk", "real", 1, 1) unit("Tank").player = nil""")  # fmt: skip
    rig.until(lambda: rig.warnings() and rig.host.use("ui").marks() and world.players() == ("Pilot",))
    assert ["events may be lost" in each for each in rig.warnings()] == [True]


def test_what_happens_in_a_missions_last_frame_arrives(rig, server):
    world = link(rig, server)
    server.run("flags.won = -1")
    rig.until(lambda: world.flag("won") == -1)
    server.call("chat", "Pilot", 2, "well played")
    server.run("flags.won = 1 advance(0.01) begin_loading()")
    rig.until(lambda: states(rig)[-1] == "loading")
    assert ([each.text for each in rig.events("chat")], world.flag("won")) == (["well played"], 1)


def test_players_who_share_a_group_get_a_section_each_and_long_menus_get_pages(rig, server):
    server.spawn("Wingman", side=2, category=1, group="Hawk", player="Two")
    rig.mod("m.lua", 'for n = 1, 12 do hp.use("ui").menu("Item " .. n, function(player) hp.log(player .. n) end) end')
    link(rig, server, **{"recon.enabled": False})
    rig.until(lambda: server.call("click", "Hawk", "Two/More.../Item 12"))
    rig.until(lambda: rig.logs("m") == ["Two12"])


def test_a_command_that_the_game_refuses_is_one_warning(rig, server):
    link(rig, server)
    for x in range(3):
        rig.host.use("designations").publish("Hawk", 9999, {"x": x, "z": 0})
        rig.idle(0.05)
    rig.until(rig.warnings)
    assert ["laser code is out of range" in each for each in rig.warnings()] == [True]


def test_the_ground_is_sampled_and_kept_for_offline_runs(rig, server, monkeypatch):
    monkeypatch.setenv("HARDPOINT_CACHE_DIR", str(rig.folder / "cache"))
    world = link(rig, server, **{"dcs.terrain_radius": 100})
    rig.until(lambda: world.height(-1010, 2020) and world.height(4000, 4000))
    assert world.height(-1010, 2020) == pytest.approx(300 - 10.1 + 40.4, abs=0.1)
    rig.host.close()
    (rig.folder / "cache/terrain-1/Caucasus/9_9.f32").write_bytes(b"damaged")
    for settings, height in (
        ({"dcs.theatre": "Caucasus"}, 420),
        ({"dcs.theatre": "Syria"}, 0),
        ({"dcs.theatre": "Caucasus", "world.terrain": "flat"}, 0),
    ):
        with Host.open(rig.folder, settings=settings, watch=False) as offline:
            assert offline.use("world").height(4000, 4000) == pytest.approx(height, abs=0.1)


def test_a_wrong_secret_is_one_failure_and_a_saved_right_one_links(rig, server):
    settings = {key: value for key, value in server.settings.items() if key != "dcs.secret"}
    rig.write("mission.toml", '[dcs]\nsecret = "wrong"')
    world = rig.open(settings=settings).use("world")
    rig.until(rig.failures)
    rig.idle(0.4)
    assert "is not the host's dcs.secret" in rig.failure().message
    rig.write("mission.toml", f'[dcs]\nsecret = "{server.secret}"')
    rig.host.reload()
    rig.until(world.players)


def test_the_released_hook_is_told_to_be_installed_again_and_keeps_its_secret(rig, server, released):
    server.stop()
    released.hardpoint("dcs", "uninstall", server.folder, check=True)
    secret = released.hardpoint("dcs", "install", server.folder, "--port", server.port).stdout.split('"')[-2]
    server.start()
    with pytest.raises(MissionError, match="run hardpoint dcs install and restart the game"):
        rig.open(settings=server.settings)
    assert secret in hardpoint("dcs", "install", server.folder).stdout


@pytest.mark.parametrize("speaker", ["host", "game"])
def test_the_hook_obeys_only_a_host_that_proves_the_secret_and_runs_no_data_as_code(server, speaker):
    code = '") server_state.hurt = true --\n]======]'
    with socket.create_server(("127.0.0.1", server.port)) as listening:
        listening.settimeout(20)
        with listening.accept()[0] as line, line.makefile("rwb", buffering=0) as file:
            file.write(b"challenge\n")
            given, nonce = file.readline().split()
            assert given == proof("game", server.secret, b"challenge " + nonce)
            file.write(proof(speaker, server.secret, b"challenge " + nonce) + b"\n")
            request = file.readline()
            assert bool(request) == (speaker == "host")
            if request:
                commands = [
                    {"do": "begin", "link": "a"},
                    {"do": code},
                    {"do": "message", "text": code, "seconds": 5, code: 1},
                ]
                file.write(json.dumps(json.loads(request) | {"commands": commands}).encode() + b"\n")
                assert [each["text"] for each in wait_for(lambda: server.run("return messages"))] == [code]
    assert not server.run("return server_state.hurt")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"world.source": "dcs://127.0.0.1"}, "dcs://127.0.0.1:PORT"),
        ({"world.source": "dcs://127.0.0.1:1"}, "dcs.secret is needed"),
    ],
)
def test_a_link_that_cannot_work_is_refused_at_the_start(rig, settings, words):
    with pytest.raises(MissionError, match=words):
        rig.open(settings=settings)


def test_a_kill_is_a_kill_though_its_event_comes_late(rig, server):
    server.spawn("Tank")
    server.spawn("Jet", category=0)
    server.spawn("Wreck", dead=True)
    world = link(rig, server)
    rig.until(lambda: set(world.names()) == {"Hawk", "Tank", "Jet"})
    server.run('burn("Tank") shoot_down("Jet")')
    rig.until(lambda: world.names() == ("Hawk",))
    assert [event.reason for event in rig.events("unit_destroyed")] == ["destroyed"] * 2


def test_a_unit_that_cannot_be_read_is_one_warning(rig, server):
    server.run('api.Unit.getPlayerName = function() error("no such thing") end')
    rig.open(settings=server.settings)
    rig.until(rig.warnings)
    rig.idle(0.4)
    assert (["no such thing" in each for each in rig.warnings()], len(rig.events("unit_spawned"))) == ([True], 1)


def test_names_that_are_not_utf8_stay_apart_and_can_be_drawn_for(rig, server):
    server.run(
        'for n = 200, 201 do spawn({ name = string.char(n), x = 0, z = 0, side = 2, category = 0, player = "P" .. n }) end'
    )
    world = link(rig, server)
    rig.until(lambda: len(server.menu()) == 3 * RECON_MENU)
    assert set(world.names()) == {"Hawk", "\\xc8", "\\xc9"}


def test_shapes_and_a_groups_marks_stay_out_and_a_flood_of_marks_arrives(rig, server):
    link(rig, server)
    server.run("""local action, at = api.trigger.action, { x = 0, y = 0, z = 0 }
        action.markToGroup(1, "secret", at, 1) action.circleToAll(-1, 2, at, 5)
        for id = 3, 5202 do action.markToAll(id, "open", at) end""")  # fmt: skip
    rig.until(lambda: len(rig.host.use("ui").marks()) == 5200)
    assert {mark.text for mark in rig.events("mark_added")} == {"open"}
    assert rig.warnings() == []


def test_the_console_shows_the_ground_as_it_is_sampled(rig, server, monkeypatch):
    monkeypatch.setenv("HARDPOINT_CACHE_DIR", str(rig.folder / "cache"))
    monkeypatch.setattr(ground_file, "LEAST_SECONDS_BETWEEN_WRITES", 0)
    console = Console(rig, [], server.settings | {"dcs.terrain_radius": 100})

    async def script(connect):
        return await (await connect(token=console.token)).next("terrain")

    ground = console.talk(script)
    assert ground["south"] <= 0 < ground["north"]


def test_many_messages_and_a_long_one_arrive_whole_and_in_order(rig, server):
    link(rig, server)
    texts = [f"place {n}" for n in range(250)] + ["Жук and 100%\n" * 700, "x" * 4500]
    for text in texts:
        rig.host.use("ui").message(text, {"duration": 0.1})
    rig.until(lambda: len(server.run("return messages")) == 252)
    shown = [each["text"] for each in server.run("return messages")]
    assert shown == texts


def test_messages_that_waited_for_a_link_in_vain_are_counted(rig, server):
    server.stop()
    ui = rig.open(settings=server.settings).use("ui")
    ui.message("stale")
    rig.host.advance(31)
    ui.message("fresh")
    server.start()
    server.call("finish_loading")
    rig.until(lambda: server.run("return messages"))
    assert [each["text"] for each in server.run("return messages")] == ["fresh"]
    assert "1 of the messages were not shown" in rig.warnings()[-1]


def test_a_map_with_no_known_projection_has_its_name_in_a_replay(rig, server):
    server.call("finish_loading", "Atlantis")
    rig.mod("m.lua", 'hp.on("player_joined", function() hp.log(hp.use("dcs").theatre()) end)')
    server.spawn("Hawk", player="Pilot")
    link(rig, server, **{"journal.file": "night.journal"})
    rig.host.close()
    replay = hardpoint("replay", rig.folder / "night.journal", "--diff")
    assert (rig.logs("m"), replay.returncode, "Atlantis" in replay.stdout) == (["Atlantis"], 0, True)
