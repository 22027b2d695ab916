"""Two players at real clients play the ready-made `hill`."""

import shutil

import pytest

from luanti_client import joined
from support import ROOT, Process, hardpoint, wait_for

pytestmark = pytest.mark.slow
FRIEND = 'state.teams.Bob = "%s" world.set_side("Bob", state.teams.Bob)\n'
HELPERS = """
    blows, violations = 0, 0
    core.register_on_punchplayer(function() blows = blows + 1 end)
    core.register_on_protection_violation(function() violations = violations + 1 end)
    function put(name, east, up, north, yaw, pitch)
      local player = core.get_player_by_name(name)
      player:set_pos(vector.new(east, up, north))
      player:set_look_horizontal(math.rad(yaw))
      player:set_look_vertical(math.rad(pitch))
    end
    function panel_of(name)
      for id = 0, 99 do
        local element = core.get_player_by_name(name):hud_get(id)
        if element and element.type == "text" then return element.text end
      end
      return ""
    end"""


@pytest.fixture
def server(meadow):
    meadow.lua(HELPERS)
    return meadow


def test_the_score_and_the_bases_hold_through_a_save_and_a_kill(server, tmp_path):
    for folder in ("examples/hill", "mods/hill"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    mod = tmp_path / "mods/hill/main.lua"
    settings = server.settings | {"world.roles": '{ admin = ["Ann"] }', "hill.round_seconds": 900}
    run = [
        tmp_path / "examples/hill",
        *(part for pair in settings.items() for part in ("--set", "{}={}".format(*pair))),
    ]

    def of(name, method):
        return server.lua(f'core.get_player_by_name("{name}"):{method}')

    def reds_score():
        return int(wait_for(lambda: server.lua('panel_of("Ann"):match("Red (%d+)")')))

    def until_counted(counter, client):
        before = server.lua(counter)
        wait_for(lambda: server.lua(counter) > before, lambda: client.hold_mouse(1, 0.8, lambda: None), seconds=60)

    def bob_fails_to_dig_in_reds_base():
        server.lua('put("Bob", -22, 8.5, 12, 0, 89)')
        until_counted("violations", bob)
        assert server.lua("core.get_node(vector.new(-22, 8, 12)).name") == "field:grass"

    with Process(tmp_path, *run) as host, joined(server, "Ann", {"viewing_range": 80}) as ann:
        host.wait_for("player_joined", player="Ann", seconds=90)
        with joined(server, "Bob", {"viewing_range": 30}) as bob:
            host.wait_for("player_joined", player="Bob", seconds=90)
            wait_for(lambda: [round(of(name, "get_pos().x")) for name in ("Ann", "Bob")] == [-25, 25])
            wait_for(lambda: of("Bob", 'get_inventory():contains_item("main", "field:road 50")'))
            wait_for(lambda: "blue team" in server.lua('panel_of("Bob")'))
            for client in (ann, bob):
                client.focus()

            # An enemy's blow hurts. Then a line added to the mod makes Bob a friend for a while, and it does not.
            server.lua('put("Ann", 0, 8.5, 30, 0, 10) put("Bob", 0, 8.5, 32, 180, 0)')
            until_counted("blows", ann)
            assert of("Bob", "get_hp()") < 20
            ann.say("/reset")
            host.wait_for("message", text="Ann has reset the score. A new round begins.")
            wait_for(lambda: of("Bob", "get_hp()") == 20)
            mod.write_text((source := mod.read_text()) + FRIEND % "red")
            wait_for(lambda: "red team" in server.lua('panel_of("Bob")'))
            server.lua('put("Ann", 0, 8.5, 30, 0, 10) put("Bob", 0, 8.5, 32, 180, 0)')
            until_counted("blows", ann)
            host.wait_for("action_refused", player="Ann", action="harm", mod="hill")
            assert of("Bob", "get_hp()") == 20
            mod.write_text(source + FRIEND % "blue")
            wait_for(lambda: "blue team" in server.lua('panel_of("Bob")'))

            server.lua('put("Ann", 0, 15.5, 0, 50, 15)')
            wait_for(lambda: reds_score() >= 3)
            bob.press("2")
            bob_fails_to_dig_in_reds_base()
            host.wait_for("action_refused", player="Bob", action="dig", mod="hill")
            server.lua('put("Ann", -25, 8.5, 20, 200, 5)')
            ann.screenshot(tmp_path / "ann.png")

            mod.write_text(source.replace("left", "to go").replace("seconds_to go", "seconds_left"))
            wait_for(lambda: "to go" in server.lua('panel_of("Ann")'))
            assert (score := reds_score()) >= 3
            bob_fails_to_dig_in_reds_base()

            host.note_family()
            host.popen.kill()
            host.wait_until_gone()
            wait_for(lambda: "No host answers" in server.log.rpartition("Linked to the host")[2])
            bob_fails_to_dig_in_reds_base()
            frozen = server.lua('panel_of("Ann")')
            bob.screenshot(tmp_path / "bob.png")
            with Process(tmp_path, *run, name="again") as again:
                wait_for(lambda: server.lua('panel_of("Ann")') != frozen, seconds=60)
                assert reds_score() == score
                assert "blue team" in server.lua('panel_of("Bob")')
                bob_fails_to_dig_in_reds_base()
                server.lua('put("Bob", 22, 8.5, 12, 0, 89)')
                dug = 'core.get_node(vector.new(22, 8, 12)).name == "air"'
                wait_for(lambda: server.lua(dug), lambda: bob.hold_mouse(1, 0.8, lambda: None))
                assert [run.events(name) for run in (host, again) for name in ("mod_failed", "order_failed")] == [
                    []
                ] * 4


def test_a_new_mission_plays_it_once_it_is_added_by_name(unstarted_server, tmp_path):
    server, mission = unstarted_server.start(), tmp_path / "koth"
    hardpoint("new", "mission", mission, check=True)
    settings = [part for pair in server.settings.items() for part in ("--set", "{}={}".format(*pair))]
    with Process(tmp_path, mission, *settings) as host, joined(server, "Ann", {"viewing_range": 30}):
        host.wait_for("player_joined", player="Ann", seconds=90)
        assert "It is running" in hardpoint("mods", "add", "hill", "--yes", cwd=mission, check=True).stdout
        ann = 'core.get_player_by_name("Ann")'
        wait_for(lambda: server.lua(f'{ann}:get_inventory():contains_item("main", "default:cobble 50")'), seconds=60)
        wait_for(lambda: server.lua(f"math.abs({ann}:get_pos().x)") == 25)
        server.lua(f"{HELPERS} put('Ann', 0, 9, 0, 0, 0)")
        wait_for(lambda: server.lua('panel_of("Ann"):match("Red [1-9]") or panel_of("Ann"):match("[1-9] Blue")'))
        assert (host.events("order_failed"), host.events("mod_failed")) == ([], [])
