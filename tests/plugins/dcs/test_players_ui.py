"""Players' marks, radio subtitles and the editor's effects, all through `ui`."""

from dcs_missions import play, said

LISTENER = """
    world.addEventHandler({ onEvent = function(_, e)
      if e.idx then
        local fields = { e.id, e.text, e.pos.z, e.coalition, e.initiator:getName(), #world.getMarkPanels() }
        env.info(table.concat(fields, "|"))
        if e.text == "erase" then trigger.action.removeMark(e.idx) end
      end
    end })
"""


def place(rig, text):
    host = play(rig, LISTENER)
    host.use("world").join("Ann", "Huey")
    host.use("ui").place_mark("Ann", {"x": 1, "z": 7}, text)
    host.advance(1)
    return host.use("ui")


def test_a_players_mark_is_added_and_then_given_its_text(rig):
    place(rig, "strike")
    assert said(rig) == ["25||7|2|Huey|1", "26|strike|7|2|Huey|1"]


def test_a_script_removes_a_players_mark(rig):
    assert not place(rig, "erase").marks()
    assert said(rig)[2:] == ["27|erase|7|2|Huey|0"]


def test_a_radio_subtitle_goes_to_the_senders_side(rig):
    script = """
        local command = { id = "TransmitMessage", params = { file = "a.ogg", subtitle = "DictKey_1", duration = 4 } }
        Group.getByName("Eyes"):getController():setCommand(command)
    """
    play(rig, script).advance(1)
    assert [(each.text, each.side, each.duration) for each in rig.events("message")] == [
        ("Through the gate", "blue", 4)
    ]


def test_the_editors_smoke_flares_and_sounds(rig):
    actions = """a_explosion_marker(4, 1, "1"); a_explosion_marker_unit(4, "4"); a_signal_flare(4, 1, "3", "0");
        a_out_sound("all.ogg", 0); a_out_sound_s("red", "red.ogg", 0)"""
    host = play(rig, "", [("once", "true", actions)])
    host.advance(2)
    smokes = [(each.color, each.position.x, each.position.z) for each in host.use("ui").smokes()]
    assert smokes == [("red", 0, 500), ("blue", 900, 0)]
    flare, *sounds = rig.events("effect")[2:]
    assert flare.color == "yellow"
    assert [(each.file, each.side) for each in sounds] == [("all.ogg", None), ("red.ogg", "red")]


def test_a_long_text_is_shown_whole(rig):
    play(rig, 'trigger.action.outText("x" .. string.rep("Ж", 3000) .. "END", 10)').advance(1)
    assert "".join(each.text for each in rig.events("message")) == "x" + "Ж" * 3000 + "END"
