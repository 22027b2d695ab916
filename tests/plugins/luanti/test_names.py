"""A mission for Luanti compares names as the game does, in its tests too. test_people.py has the real server."""

import pytest

from hardpoint import MissionError
from support import unit

LUANTI = {"world.source": "luanti://127.0.0.1:10390"}


@pytest.mark.parametrize(("source", "is_same"), [(LUANTI, True), ({}, False)])
def test_only_luanti_ignores_case(rig, source, is_same):
    host = rig.open([unit("Ann", player="Ann"), unit("Tank")], source | {"world.roles": {"admin": ["ann"]}}, dry=True)
    world, attempt = host.use("world"), host.use("_world_players").attempt
    world.forbid("dig", {"players": ["ANN"]})
    world.forbid("harm", {"units": ["ann", "tank"]})
    assert world.has_role("Ann", "admin") == (world.player("ann") is not None) == is_same
    assert attempt("Ann", "dig", None) == attempt("Ann", "harm", {"unit": "Ann"}) == (not is_same)
    assert attempt("Ann", "harm", {"unit": "Tank"})


def test_one_player_cannot_be_listed_on_two_sides(rig):
    with pytest.raises(MissionError, match="both 'ann' and 'Ann'"):
        rig.open(settings={"luanti.players": {"ann": "red", "Ann": "blue"}})


def test_every_call_gives_on_the_players_own_spelling(rig):
    host = rig.open([unit("Ann", "blue", player="Ann"), unit("Tank", "red")], LUANTI, dry=True)
    ui, clicked = host.use("ui"), []
    ui.menu("Go", clicked.append)
    ui.click("ann", "Go")
    ui.place_mark("ann", {"x": 0, "z": 0}, "here")
    host.use("picture").say("ann", "hello")
    host.use("recon").toggle_layer("ann", "infantry")
    host.use("world").damage("Tank", 0.5, {"by_player": "ann"})
    host.advance(1)
    (hit,), (chat,), (toggled,) = (rig.events(name) for name in ("unit_hit", "chat", "recon_layer_toggled"))
    assert {*clicked, ui.marks()[0].author, chat.sender, toggled.player, hit.by_player} == {"Ann"}
    assert hit.by_side == "blue"
