"""Smoke, flares, sounds and spectators' messages, in the stand-in game."""

import zipfile

from support import wait_for

SMOKE = 'hp.use("ui").smoke({ x = 1000, z = 500 }, "orange")'


def link(rig, server):
    host = rig.open(settings=server.settings)
    rig.until(lambda: host.use("world").player("Pilot"))
    return host


def test_smoke_stands_on_the_games_ground_and_goes_with_its_mod(rig, server):
    rig.mod("smoker.lua", SMOKE)
    host = link(rig, server)
    rig.until(lambda: server.call("smokes"))
    assert server.call("smokes") == [{"point": {"x": 1000, "y": 320, "z": 500}, "colour": 3}]
    rig.mod("smoker.lua", "")
    host.reload("smoker")
    rig.until(lambda: not server.call("smokes"))
    assert rig.warnings() == []


def test_smoke_is_renewed_singly_and_stops_when_the_link_drops(rig, server, monkeypatch):
    monkeypatch.setattr("hardpoint_plugins.dcs.link.session.DcsSession.smoke_renew_seconds", 0.2)
    rig.mod("smoker.lua", SMOKE)
    host = link(rig, server)
    rig.until(lambda: server.call("smokes"))
    server.call("advance", 301)
    rig.until(lambda: server.run("return smokes_lit") > 3)
    assert len(server.call("smokes")) == 1
    host.close()
    wait_for(lambda: not server.call("smokes"))


def test_flares_and_sounds_reach_their_audience_and_a_missing_file_is_named(rig, server):
    with zipfile.ZipFile(rig.folder / "live.miz", "w") as miz:
        miz.writestr("l10n/DEFAULT/Horn.ogg", "mentions hron.ogg")
    server.run(f"mission_file = [[{rig.folder / 'live.miz'}]]")
    rig.mod("signals.lua", """
        local ui = hp.use("ui")
        hp.on("player_joined", function()
          ui.flare({ x = 0, z = 0 }, "yellow")
          ui.sound("Horn.ogg")
          ui.sound("horn.ogg", { side = "red" })
          ui.sound("Horn.ogg", { player = "Absent" })
          ui.sound("hron.ogg", { player = "Pilot" })
        end)""")  # fmt: skip
    link(rig, server)
    rig.until(lambda: len(server.run("return sounds")) == 3 and rig.warnings())
    assert server.run("return sounds") == [["all", "Horn.ogg"], ["side 1", "horn.ogg"], ["Hawk", "hron.ogg"]]
    assert server.run("return flares") == [{"point": {"x": 0, "y": 300, "z": 0}, "colour": 3, "azimuth": 0}]
    (warning,) = rig.warnings()
    assert "the mission has no 'hron.ogg'" in warning


def test_a_message_to_a_spectator_is_chat_for_them_alone(rig, server):
    rig.mod("greeter.lua", """
        hp.on("chat", function(line)
          hp.use("ui").message("secret", { player = line.sender, side = "red" })
          hp.use("ui").message("hello", { player = line.sender })
        end)""")  # fmt: skip
    link(rig, server)
    server.call("chat", "Pilot", 2, "hi")
    server.call("chat", "Onlooker", 0, "hi")
    rig.until(lambda: server.run("return whispers"))
    assert server.run("return whispers") == [["Onlooker", "hello"]]
    assert [(each["to"], each["text"]) for each in server.run("return messages")] == [("Hawk", "hello")]


def test_costly_shapes_do_not_hold_up_what_follows_them(rig, server):
    server.run("""
        local draw = api.trigger.action.circleToAll
        costs.shape = 0.0017
        api.trigger.action.circleToAll = function(...) spend("shape") draw(...) end""")
    rig.mod("rings.lua", """
        for key = 1, 40 do
          hp.use("ui").mark(key, { position = { x = key, z = 0 }, shapes = { { shape = "circle", radius = 9 } } })
        end""")  # fmt: skip
    server.run("""
        api.trigger.action.outText = function()
          drawn_before = 0
          for _ in pairs(marks) do drawn_before = drawn_before + 1 end
        end""")
    host = link(rig, server)
    rig.until(server.marks)
    host.use("ui").message("urgent")
    rig.until(lambda: len(server.marks()) == 80)
    assert server.run("return drawn_before") < 50
