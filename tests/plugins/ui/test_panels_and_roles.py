import pytest

from hardpoint import HardpointError
from support import unit

PLAYERS = [unit("A", player="Ann"), unit("B", "blue", player="Bob")]


def test_panels_keep_their_places_and_reach_their_audience(rig):
    host = rig.open(PLAYERS)
    ui = host.use("ui")
    ui.panel("score", "0")
    ui.panel("goal", "Hold", {"side": "red"})
    for name in ("Ann", "Bob"):
        ui.panel("own", name, {"player": name})
    ui.panel("score", "1")
    host.use("world").destroy("A")
    assert (ui.panels("Ann"), ui.panels("Bob")) == (("1", "Hold", "Ann"), ("1", "Bob"))
    assert [ui.panel("own", None, {"player": "Ann"}), ui.panel("goal"), ui.panel("goal")] == [True, True, False]
    host.use("world").kick("Bob")
    host.use("world").join("Bob", "B")
    assert (ui.panels("Ann"), ui.panels("Bob")) == (("1",), ("1",))


def test_a_panel_goes_with_its_mod(rig):
    rig.mod("m.lua", 'hp.use("ui").panel("a", "old")')
    ui = rig.open(PLAYERS).use("ui")
    rig.save("m.lua", 'hp.use("ui").panel("a", "broken") error("no")')
    assert ui.panels("Ann") == ("old",)
    rig.save("m.lua", 'hp.use("ui").panel("b", "new")')
    assert ui.panels("Ann") == ("new",)


def test_panels_have_limits(rig):
    ui = rig.open(PLAYERS).use("ui")
    ui.panel(0, "x" * 300)
    assert ui.panels("Ann") == ("x" * 97 + "...",)
    with pytest.raises(HardpointError, match="may have 10 lines, and this has 11"):
        ui.panel(0, "x\n" * 11)
    for key in range(1000):
        ui.panel(key, "x")
    with pytest.raises(HardpointError, match="may have 1,000 panels"):
        ui.panel("more", "x")


def test_a_command_or_an_entry_for_a_role_is_hidden_from_others(rig):
    host, used = rig.open(PLAYERS, {"world.roles": {"admin": ["Ann"]}}), []
    ui = host.use("ui")
    ui.command("reset", lambda player, rest: used.append(player), {"role": "admin", "help": "again"})
    ui.menu("Reset", used.append, {"role": "admin"})
    for player in ("Ann", "Bob"):
        host.use("picture").say(player, "-reset")
        host.use("picture").say(player, "-help")
    ui.click("Ann", "Reset")
    with pytest.raises(HardpointError, match="Bob's menu has no entry"):
        ui.click("Bob", "Reset")
    assert (used, [each.player for each in rig.events("message")]) == (["Ann", "Ann"], ["Ann"])
    for add in (ui.command, ui.menu):
        with pytest.raises(HardpointError, match="there is no role 'admn'"):
            add("x", print, {"role": "admn"})
