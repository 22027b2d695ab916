"""The host's side of the bridge protocol, against a bridge in Python that knows nothing of Luanti."""

import contextlib
import shutil
import socket
import threading

import pytest

from hardpoint import MissionError
from hardpoint_plugins.bridge import listener, protocol
from hardpoint_plugins.bridge.installer import Address
from hardpoint_plugins.bridge.transports import Lines
from ports import free_port
from python_bridge import CALLS, SECRET, Bridge, only, player, signed, unit
from squadron import MODS
from support import wait_for


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def start(rig, port):
    def start(mod="", **more):
        rig.mod("m.lua", f'local world, ui = hp.use("world"), hp.use("ui")\n{mod}')
        luanti = {"secret": SECRET, "terrain_radius": 0, "players": {"Rex": "red", "Roy": "red"}} | more
        settings = {"world.source": f"luanti://127.0.0.1:{port}", "world.allow": {"*": [*CALLS, "set_flag"]}}
        rig.open(settings=settings | {f"luanti.{key}": value for key, value in luanti.items() if value is not None})
        return Bridge(rig, port)

    return start


def chat(text="go"):
    return {"is": "chat", "player": "Ann", "text": text}


def test_settings_give_sides_kinds_and_attributes(rig, start):
    bridge = start(entities={"zoo:*": {"side": "red"}, "zoo:b*": {"kind": "helicopter", "attributes": ["Bird"]}})
    begin, *_ = bridge.begin(player("Ann"), player("Rex"), unit("a", "zoo:ape"), unit("b", "zoo:bat"))
    assert begin["watch"] == ["zoo:*", "zoo:b*"]
    assert [(each.side, each.attributes[0]) for each in rig.host.use("world").units()] == [
        ("blue", "Infantry"),
        ("red", "Infantry"),
        ("red", "Vehicles"),
        ("neutral", "Bird"),
    ]


def test_an_answer_carries_the_reply_and_a_repeat_is_heard_once(start):
    bridge = start('local n = 0 hp.on("chat", function() n = n + 1 ui.message("heard " .. n, { side = "blue" }) end)')
    bridge.begin(player("Ann"), player("Rex"))
    first = bridge.post(bridge.body(chat()))
    assert [(each["text"], each["to"]) for each in only("message", bridge.call(chat()))] == [("heard 1", ["Ann"])]
    assert b"heard 1" in first[1]
    assert only("message", bridge.call(chat()))[0]["text"] == "heard 2"


def test_a_sides_mark_follows_its_players_and_is_never_sent_to_nobody(start):
    bridge = start('ui.mark("k", { position = { x = 1, z = 2 }, side = "red" })')
    assert not only("mark", bridge.begin(player("Ann")))
    assert only("mark", bridge.call(player("Rex")))[0]["to"] == ["Rex"]
    assert only("mark", bridge.call(player("Roy")))[0]["to"] == ["Rex", "Roy"]
    commands = bridge.call(*({"is": "gone", "unit": name, "reason": "vacated"} for name in ("Rex", "Roy")))
    assert (len(only("erase", commands)), only("mark", commands)) == (1, [])


def test_the_hand_designator_uses_the_registry(rig, start):
    bridge, lase = start(), {"is": "lase", "player": "Ann", "code": 1688.0, "at": [5, 0, 5]}
    bridge.begin(player("Ann"), player("Rex"), unit("cow"))
    (laser,) = only("laser", bridge.call(lase))
    assert (laser["from"], laser["to"], laser["at"]) == ("Ann", ["Ann"], [5, 0, 5])
    bridge.call(lase | {"unit": "cow"})
    assert rig.host.use("designations").get("Ann").target == "cow"
    assert only("erase", bridge.call({"is": "unlase", "player": "Ann"}))[0]["key"] == laser["key"]


def test_orders_are_filled_in_and_a_start_time_is_waited_for(rig, start):
    bridge = start("""
        world.spawn({ name = "h", side = "red", kind = "helicopter", position = { x = 0, y = 40, z = 0 }, start_time = 30,
          route = { { x = 1, z = 0 }, { x = 2, y = 60, z = 0, speed = 7 }, { x = 3, z = 0 } } })
        hp.on("chat", function() world.explode({ x = 0, z = 0 }, 8) world.set_flag("f", 2) end)
        hp.on("order_failed", function(e) ui.message(e.reason) end)""")
    assert not only("order", bridge.begin(player("Ann")))
    bridge.time = 30
    (spawn,) = only("order", bridge.call())
    assert [(each["at"][1], each["speed"]) for each in spawn["route"]] == [(40, 50), (60, 7), (60, 7)]
    (blast,) = only("order", bridge.call(chat()))
    assert (blast["lethal"], rig.host.use("world").flag("f")) == (6, 2)
    assert only("message", bridge.call({"is": "done", "id": blast["id"], "problem": "too wet"}))[0]["text"] == "too wet"


def test_a_new_link_keeps_what_is_named_again_and_a_new_round_keeps_nothing(rig, start, monkeypatch):
    monkeypatch.setattr(listener, "TURN_SECONDS", 0)
    bridge, spawned = start(), []
    bridge.begin(unit("kept"), unit("lost"))
    rig.host.on("unit_spawned", spawned.append)
    bridge.link = ""
    bridge.begin(unit("kept"))
    assert (rig.host.use("world").names(), spawned) == (("kept",), [])
    bridge.round, bridge.number = "second", 0
    bridge.call()
    assert rig.host.use("world").names() == ()


def test_the_ground_is_sampled_and_again_where_it_is_dug(rig, start):
    bridge, heights = start(terrain_radius=1), {(12, 14): False}
    commands, world = bridge.begin(player("Ann")), rig.host.use("world")

    def answer():
        rows = [
            {
                "is": "heights",
                "tag": ask["tag"],
                "row": [heights.get((ask["x"], ask["z"] + n), 7) for n in range(ask["count"])],
            }
            for ask in only("heights", commands)
        ]
        commands[:] = bridge.call(*rows)
        return world.height(12, 13)

    rig.until(lambda: answer() == 7)
    heights[12, 13] = 3
    commands += bridge.call({"is": "dug", "at": [12, 6, 13]})
    rig.until(lambda: answer() == 3)
    assert world.height(12, 14) == 7


def test_junk_is_refused_and_the_link_goes_on(rig, start):
    bridge = start()
    bridge.begin(player("Ann"))
    junk = [
        b"",
        bridge.body(protocol=2),
        signed("game", b"[" * 9999),
        bridge.body(*[{}] * 2001),
        b"x" * (protocol.MOST_BYTES + 9),
    ]
    assert [bridge.post(body)[0] for body in junk] == [403, 409, 400, 400, 413]
    bridge.call(7, {"is": "novel"}, unit("far", at=[1e99, 0, 0]), unit("good"))
    assert rig.host.use("world").names() == ("Ann", "good")


@pytest.mark.parametrize(("keys", "words"), [({"secret": "other"}, "luanti.secret"), ({"protocol": 2}, "protocol 2")])
def test_a_bridge_that_does_not_fit_is_told_why_in_one_line(start, keys, words):
    bridge = start()
    (line,) = bridge.post(bridge.body(**keys))[1].decode().splitlines()
    assert words in line


def test_a_taken_port_is_named(start, port):
    with (
        socket.create_server(("127.0.0.1", port)),
        pytest.raises(MissionError, match=f"cannot listen on 127.0.0.1:{port}. The port is taken"),
    ):
        start()


def test_a_wrong_secret_is_reported_once_however_often_it_comes(rig, start):
    bridge = start()
    for _ in range(3):
        bridge.post(bridge.body(secret="other"))
    assert len([each for each in rig.seen if "luanti.secret" in str(each.data)]) == 1


def test_a_player_who_changes_side_loses_the_old_sides_marks(start):
    bridge = start('ui.mark("k", { position = { x = 1, z = 2 }, side = "red" })')
    assert only("mark", bridge.begin(player("Rex"), player("Roy")))[0]["to"] == ["Rex", "Roy"]
    assert only("mark", bridge.call(player("Rex") | {"side": "blue"}))[0]["to"] == ["Roy"]


def test_a_plane_that_appears_aloft_does_not_take_off(rig, start):
    bridge = start()
    bridge.begin(unit("jet", kind="plane", at=[0, 500, 0]))
    bridge.call({"is": "move", "unit": "jet", "at": [0, 500, 0], "velocity": [200, 0, 0], "heading": 0})
    assert (rig.host.use("world").unit("jet").in_air, rig.events("unit_took_off")) == (True, [])


def test_menus_effects_and_clicks_reach_their_player(start):
    bridge = start("""
        ui.menu("Signal", function()
          ui.smoke({ x = 1, z = 2 }, "red") ui.flare({ x = 1, z = 2 }, "green") ui.sound("horn.ogg", { side = "blue" })
        end, { player = "Ann" })""")
    menus = {each["player"]: each["items"] for each in only("menu", bridge.begin(player("Ann"), player("Rex")))}
    assert [{"label": "Signal"} in menus.get(name, []) for name in ("Ann", "Rex")] == [True, False]
    commands = bridge.call({"is": "click", "player": "Ann", "path": ["Signal"]})
    assert [(each["do"], each.get("to")) for each in commands] == [("smoke", None), ("flare", None), ("sound", ["Ann"])]


def test_a_silent_game_is_down_and_its_laser_goes_out(rig, start, monkeypatch):
    bridge = start()
    bridge.begin(player("Ann"), unit("cow"))
    bridge.call({"is": "lase", "player": "Ann", "code": 1688, "at": [5, 0, 5], "unit": "cow"})
    with monkeypatch.context() as patch:
        patch.setattr(protocol, "SILENT_SECONDS", 0)
        rig.until(rig.warnings)
    assert rig.host.use("designations").all() == ()
    assert [each["do"] for each in bridge.call()] == ["begin", "listen"]


def test_the_ready_made_mods_give_a_grid_in_metres_and_score_by_lasting_id(rig, start):
    for mod in MODS:
        shutil.copytree(mod, rig.mods / mod.name)
    bridge = start(entities={"zoo:*": {"side": "red"}})
    bridge.begin(player("Ann") | {"player_id": "a-1"}, unit("ape", "zoo:ape", at=[-40, 0, 25]))
    rig.until(lambda: bridge.call() is not None and rig.host.use("designations").get("Ann"))
    told = only("message", bridge.call({"is": "click", "player": "Ann", "path": ["AFAC", "Nine-line"]}) + bridge.call())
    assert "6. Grid: 40 south, 25 east" in told[-1]["text"]
    bridge.call({"is": "gone", "unit": "ape", "reason": "destroyed", "by": "Ann"})
    bridge.call(player("Anna") | {"player_id": "a-1"}, unit("bat", "zoo:bat"))
    bridge.call({"is": "gone", "unit": "bat", "reason": "destroyed", "by": "Anna"}, chat("-score"))
    assert (rig.events("message")[-1].text, rig.failures()) == ("1. Anna: 2 (kills 2, assists 0)", [])


def test_the_time_in_a_request_that_waited_for_the_host_is_not_taken_for_the_present(rig, start):
    bridge = start('hp.on("chat", function() hp.log(math.floor(hp.use("milestones").time())) end)')
    begin, *_ = bridge.call()
    bridge.link, bridge.time = begin["link"], 3600
    bridge.call(player("Ann"), {"is": "swept"}, chat())
    assert rig.logs("m") == ["3600"]


def test_a_wider_terrain_radius_applies_to_a_player_who_stands_still(rig, start):
    rig.write("mission.toml", "luanti.terrain_radius = 1")
    bridge, tiles = start(terrain_radius=None), set()
    commands = bridge.begin(player("Ann"))

    def answer():
        asked = only("heights", commands)
        tiles.update(tuple(map(int, each["tag"].split()[:2])) for each in asked)
        commands[:] = bridge.call(*({"is": "heights", "tag": each["tag"], "row": [7] * 65} for each in asked))
        return asked

    rig.until(lambda: answer() == [] and len(tiles) == 9)
    rig.write("mission.toml", "luanti.terrain_radius = 100")
    rig.host.reload()
    rig.until(lambda: answer() and len(tiles) > 9)


def test_a_burst_of_messages_arrives_whole_and_in_order(start):
    bridge = start('hp.on("chat", function() for n = 1, 251 do ui.message(tostring(n)) end end)')
    bridge.begin(player("Ann"))
    answers = [bridge.call(chat())] + [bridge.call() for _ in range(10)]
    assert [each["text"] for answer in answers for each in only("message", answer)] == [str(n) for n in range(1, 252)]


def test_the_listener_closes_however_its_end_falls_among_a_games_requests(port):
    def call_without_rest():
        with socket.create_connection(("127.0.0.1", port)) as tcp, tcp.makefile("rwb", 0) as lines:
            lines.write(protocol.proof("game", SECRET, lines.readline().strip() + b" n") + b" n\n")
            with contextlib.suppress(OSError):
                while lines.readline():
                    lines.write(b"{}\n")

    for _ in range(40):
        host = Lines(Address(port, SECRET), "bridge")
        threading.Thread(target=call_without_rest, daemon=True).start()
        wait_for(host.refusals.copy)
        (closing := threading.Thread(target=host.close, daemon=True)).start()
        closing.join(20)
        assert not closing.is_alive()


def test_a_game_that_turns_out_not_to_set_flags_is_not_thought_to_hold_the_hosts_value(rig, port):
    rig.open(
        settings={"world.source": f"bridge://127.0.0.1:{port}", "bridge.secret": SECRET, "world.allow": {"*": "all"}}
    )
    world = rig.host.use("world")
    world.set_flag("go", 3)
    assert world.flag("go") == 3
    assert only("follow", Bridge(rig, port).begin()) == [{"do": "follow", "flag": "go", "known": 0}]
