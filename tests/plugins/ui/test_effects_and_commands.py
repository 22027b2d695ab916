import pytest

from hardpoint import HardpointError
from support import unit

PLAYERS = [unit("Jet", "blue", player="Ann"), unit("Tank", player="Bob")]
HERE = {"x": 1, "z": 2}


def test_each_effect_is_an_event_and_smoke_lasts_while_it_is_owned(rig, lua):
    lua("""
        local ui = hp.use("ui")
        local first = ui.smoke({ x = 1, z = 2 }, "red")
        ui.smoke({ x = 1, z = 2 }, "green")
        ui.flare({ x = 1, z = 2 }, "yellow")
        ui.sound("horn.ogg", { side = "blue" })
        hp.after(1, first.cancel)
    """)
    host = rig.open()
    host.advance(2)
    told = [(each.kind, each.color or each.file, each.side, each.owner) for each in rig.events("effect")]
    assert told == [
        ("smoke", "red", None, "m"),
        ("smoke", "green", None, "m"),
        ("flare", "yellow", None, "m"),
        ("sound", "horn.ogg", "blue", "m"),
    ]
    assert [each.color for each in host.use("ui").smokes()] == ["green"]
    rig.save("m/main.lua", "local none")
    assert host.use("ui").smokes() == ()


def test_a_mod_with_all_its_smoke_burning_can_reload_but_light_no_more(rig):
    rig.mod(
        "m.lua",
        'local function light() hp.use("ui").smoke({ x = 0, z = 0 }, "red") end\nfor _ = 1, 200 do light() end\nhp.after(1, light)',
    )
    host = rig.open()
    host.reload("m")
    assert rig.failures() == []
    host.advance(1)
    assert ("may have 200 smokes" in rig.failure().message, len(host.use("ui").smokes())) == (True, 200)


def test_flares_and_sounds_are_limited_in_each_second(rig):
    host = rig.open()
    for _ in range(200):
        host.use("ui").flare(HERE, "red")
    with pytest.raises(HardpointError, match="200 flares and sounds a second"):
        host.use("ui").sound("horn.ogg")
    host.advance(1)
    host.use("ui").sound("horn.ogg")
    assert len(rig.events("effect")) == 201


def test_a_command_runs_for_those_it_is_for_and_help_lists_theirs(rig, lua):
    lua("""
        local function echo(player, rest) hp.log(player .. "|" .. rest) end
        hp.use("ui").command("Score", echo, { help = "your kills" })
        hp.use("ui").command("-tanker", echo, { help = "calls a tanker", side = "blue" })
    """)
    picture = rig.open(PLAYERS).use("picture")
    for player, text in [
        ("Ann", " -SCORE  of  Bob "),
        ("Bob", "-tanker"),
        ("Ann", "-tanker"),
        ("Ann", "score"),
        ("Ann", "-scores"),
        ("Ann", " "),
        ("Bob", "-help"),
    ]:
        picture.say(player, text)
    picture.say("Spectator", "-score", "neutral")
    picture.chat("blue", "Controller", "-score")
    assert (rig.logs(), rig.failures()) == (["Ann|of  Bob", "Ann|", "Spectator|"], [])
    assert [(each.text, each.player) for each in rig.events("message") if each.owner == "ui"] == [
        ("-score: your kills", "Bob")
    ]


def test_a_players_mark_is_for_their_side_and_outlasts_the_mod_that_placed_it(rig):
    rig.mod("m.lua", 'hp.use("ui").place_mark("Ann", { x = 1, z = 2 }, "strike here")')
    ui = rig.open(PLAYERS).use("ui")
    rig.save("m.lua", "local none")
    assert [(mark.text, mark.author) for mark in ui.marks({"player": "Ann"})] == [("strike here", "Ann")]
    assert (ui.marks({"player": "Bob"}), len(rig.events("mark_added"))) == ((), 1)


def test_a_click_is_an_event(rig):
    rig.mod("m.lua", 'hp.use("ui").menu("Support/Smoke", print)')
    rig.open(PLAYERS).use("ui").click("Ann", "Support/Smoke")
    assert [(each.player, each.path) for each in rig.events("menu_clicked")] == [("Ann", ("Support", "Smoke"))]
