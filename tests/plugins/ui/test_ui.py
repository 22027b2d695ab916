import pytest

from hardpoint import HardpointError
from support import on_start, unit

PLAYERS = [unit("A", "blue", player="Ann"), unit("B", "blue", player="Bo"), unit("R", "red", player="Rex")]
HERE = {"position": {"x": 1, "z": 2}}
MARKERS = {
    "a.lua": """
        local function draw(x) hp.state.x = x; hp.use("ui").mark("tank", { position = { x = x, z = 0 } }) end
        hp.on("x.seen", function(report) draw(report.x) end)
        if hp.state.x then draw(hp.state.x) end
    """,
    "a.py": on_start("""
        def draw(x):
            hp.state["x"] = x
            hp.use("ui").mark("tank", {"position": {"x": x, "z": 0}})
        hp.on("x.seen", lambda report: draw(report["x"]))
        if "x" in hp.state: draw(hp.state["x"])
    """),
}


def labels(items):
    return [(item.label, labels(item.items)) if item.items else item.label for item in items]


@pytest.mark.parametrize("mod", MARKERS)
def test_a_mark_reported_twice_and_reloaded_is_one_mark_at_the_latest_position(rig, mod):
    rig.mod(mod, MARKERS[mod])
    host = rig.open()
    host.emit("x.seen", {"x": 1})
    host.emit("x.seen", {"x": 2})
    host.reload("a")
    assert [(mark.id, mark.position.x) for mark in host.use("ui").marks()] == [(3, 2)]
    assert [event.id for event in rig.events("mark_removed")] == [1, 2]


def test_keys_are_private_and_everything_goes_with_its_mod(rig):
    source = 'local ui = hp.use("ui"); ui.mark("k", { position = { x = 0, z = 0 } }); ui.menu(hp.id, print)'
    path = rig.mod("a.lua", source)
    rig.mod("b.lua", source)
    host = rig.open(PLAYERS, {"recon.enabled": False})
    ui = host.use("ui")
    assert ui.unmark("k") is False
    path.unlink()
    host.reload()
    assert ([mark.owner for mark in ui.marks()], labels(ui.menus("Ann"))) == (["b"], ["b"])


def test_a_failed_save_shows_players_nothing_new(rig):
    source = 'local ui = hp.use("ui"); ui.mark("k", {{ position = {{ x = {0}, z = 0 }} }}); ui.message("m{0}"); ui.menu("M", function() hp.log({0}) end)'
    rig.mod("a.lua", source.format(1))
    ui = rig.open(PLAYERS, {"recon.enabled": False}).use("ui")
    rig.save("a.lua", source.format(2) + "; error('no')")
    ui.click("Ann", "M")
    assert ([mark.position.x for mark in ui.marks()], rig.logs()) == ([1], ["1"])
    assert ([event.text for event in rig.events("message")], rig.events("mark_removed")) == (["m1"], [])


def test_marks_menus_and_messages_reach_only_their_audience(rig):
    ui = rig.open(PLAYERS, {"recon.enabled": False}).use("ui")
    for name, audience in {"all": {}, "blue": {"side": "blue"}, "ann": {"player": "Ann"}}.items():
        ui.mark(name, HERE | audience)
        ui.menu(name, print, audience)
        ui.message(name, audience)
    for player, expected in {"Ann": ["all", "blue", "ann"], "Bo": ["all", "blue"], "Rex": ["all"]}.items():
        assert [mark.key for mark in ui.marks({"player": player})] == labels(ui.menus(player)) == expected
    assert [(event.side, event.player) for event in rig.events("message")] == [
        (None, None),
        ("blue", None),
        (None, "Ann"),
    ]


def test_sections_have_an_order_and_an_entry_can_be_cancelled(rig):
    ui = rig.open(PLAYERS, {"recon.enabled": False}).use("ui")
    ui.menu("Late/One", print)
    handle = ui.menu(["Early", "A/B"], print, {"order": 10})
    ui.menu("Late/Two", print)
    assert labels(ui.menus("Ann")) == [("Early", ["A/B"]), ("Late", ["One", "Two"])]
    handle.cancel()
    assert labels(ui.menus("Ann")) == [("Late", ["One", "Two"])]


def test_a_click_tells_the_mod_who_pressed(rig, lua):
    lua('hp.use("ui").menu({ "Help", "Smoke" }, function(player) hp.log(player) end)')
    ui = rig.open(PLAYERS, {"recon.enabled": False}).use("ui")
    ui.click("Bo", "Help/Smoke")
    assert rig.logs() == ["Bo"]
    with pytest.raises(HardpointError, match=r"no entry 'Help/Smok'\. Did you mean 'Smoke'"):
        ui.click("Bo", "Help/Smok")
    with pytest.raises(HardpointError, match=r"no player 'Zed'\. Choose from: Ann, Bo, Rex"):
        ui.click("Zed", "Help/Smoke")


def test_a_shape_that_cannot_be_drawn_is_refused(rig):
    with pytest.raises(HardpointError, match=r"shapes\[#1\] is a line, so it needs at least 2 points"):
        rig.open().use("ui").mark("k", HERE | {"shapes": [{"shape": "line"}]})
