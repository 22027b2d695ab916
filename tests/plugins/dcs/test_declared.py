"""Declared calls and events on the stand-in: the game's own, and a mission script's."""

import pytest

from manual.reader import block
from support import ROOT

SCRIPT = """
hardpoint.offer("economy.pay", function(player, coins) return coins > 0 and 100 + coins or error("too little", 0) end)
hardpoint.offer("economy.shops", function(near) return { near } end)
hardpoint.offer("economy.note", function(data) noted = data end)
"""
BUY = 'return hardpoint.emit("economy.bought", { player = "Pilot", item = %s, shop = { x = 1, y = 2, z = 3 } })'


def link(rig, server, *events):
    rig.mod("m.lua", "\n".join(f'hp.on("{name}", function() end)' for name in events))
    apis = {"bridge.apis": [str(ROOT / "tests/economy.api.toml")], "world.allow": {"*": ["economy.*", "dcs.*"]}}
    world = rig.open(settings=server.settings | apis).use("world")
    rig.until(lambda: world.player("Pilot"))
    return world


def outcome(rig, name, *arguments):
    (service, call), heard = name.split("."), []
    getattr(rig.host.use(service), call)(*arguments, lambda *both: heard.append(both))
    return rig.until(lambda: heard)[0]


def test_a_missions_script_offers_calls_and_sends_events_in_each_round(rig, server):
    world = link(rig, server, "economy.bought")
    for round in (1, 2):
        rig.until(lambda: not world.can("economy.pay"))
        assert outcome(rig, "economy.pay", "Ann", 5) == (None, "nothing in the game offers that call")
        server.call("mission_script", SCRIPT)
        rig.until(lambda: world.can("economy.pay") and server.call("mission_script", BUY % '"fuel"'))
        assert [outcome(rig, "economy.pay", "Ann", coins) for coins in (5, 0)] == [(105, None), (None, "too little")]
        assert [(each.item, each.shop.z) for each in rig.events("economy.bought")] == [("fuel", 3)] * round
        server.run("begin_loading() finish_loading()")


def test_the_manuals_script_answers_a_call(rig, server):
    world = link(rig, server)
    server.call("mission_script", block("players.md", "hardpoint.offer"))
    rig.until(lambda: world.can("economy.pay"))
    assert outcome(rig, "economy.pay", "Ann", 5) == (105, None)
    assert outcome(rig, "economy.pay", "Bob", 5) == (None, "there is no such account")


def test_a_call_carries_data_and_a_bad_event_is_named_on_each_side(rig, server):
    server.call("mission_script", SCRIPT)
    link(rig, server, "economy.bought")
    data = {"]] os.exit() --": ['") hurt = true --\n', 1.5, False], "Жук": {"n": 2**40}}
    assert (outcome(rig, "economy.note", data), server.call("mission_script", "return noted")) == ((None, None), data)
    assert outcome(rig, "economy.shops", {"x": 1, "y": 2, "z": 3})[0] == [{"x": 1, "y": 2, "z": 3}]
    assert [server.call("mission_script", BUY % "type") for _ in range(2)] == [False, False]
    rig.until(rig.warnings)
    assert ["it holds a function" in each for each in rig.warnings() + server.run("return log")] == [True, True]


def test_a_shut_gate_to_the_scripts_is_named(rig, server):
    server.run("open_states = { server = true } begin_loading() finish_loading()")
    server.spawn("Hawk", player="Pilot")
    link(rig, server, "economy.bought")
    assert 'and "mission" to the second' in rig.until(rig.warnings)[0]


@pytest.mark.parametrize(
    ("call", "file"), [(("dcs.load_mission", "night"), "Night.MIZ"), (("dcs.restart_mission",), "Old.miz")]
)
def test_a_mod_pauses_the_server_and_has_it_load_a_listed_mission(rig, server, call, file):
    server.run("mission_file = 'Old.miz'")
    link(rig, server)
    assert outcome(rig, "dcs.missions") == (["Dawn raid", "Night"], None)
    assert "has no mission 'C:/Evil.miz'" in outcome(rig, "dcs.load_mission", "C:/Evil.miz")[1]
    assert outcome(rig, "dcs.set_paused", True) == outcome(rig, *call) == (None, None)
    rig.until(lambda: rig.events("dcs_link_changed")[-1].state == "loading")
    assert [each.state for each in rig.events("dcs_link_changed")] == ["running", "paused", "loading"]
    assert (server.run("return mission_file").endswith(file), server.run("return log")) == (True, [])


def test_ejections_captures_and_grades_are_heard(rig, server):
    server.spawn("Senaki", airbase=0, side=2)
    link(rig, server, *(names := ("dcs.ejected", "dcs.base_captured", "dcs.landing_graded")))
    server.run("""local hawk, field = api.Unit.getByName("Hawk"), api.Airbase.getByName("Senaki")
        fire("BASE_CAPTURED", { initiator = hawk, place = field })
        fire("LANDING_QUALITY_MARK", { initiator = hawk, place = field, comment = "LSO: GRADE:OK : WIRE# 3" })
        fire("EJECTION", { initiator = { id_ = hawk.id_ } })""")  # fmt: skip
    rig.until(lambda: rig.events("dcs.ejected"))
    (ejected,), (captured,), (graded,) = map(rig.events, names)
    assert (ejected.unit, ejected.player, captured.base, captured.side, captured.by) == (
        "Hawk",
        "Pilot",
        "Senaki",
        "blue",
        "Hawk",
    )
    assert (graded.player, graded.place, graded.grade) == ("Pilot", "Senaki", "LSO: GRADE:OK : WIRE# 3")
