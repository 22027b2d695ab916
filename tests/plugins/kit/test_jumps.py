import pytest

from hardpoint import HardpointError
from hardpoint_plugins.kit.testing.lua_spec import LuaSpec

ENTRIES = [{"name": "Dawn", "at": 30}, {"name": "Won", "when": {"flag": "won"}, "message": "Well done"}]


def test_a_test_plays_up_to_a_milestone_or_forces_it(game):
    game.open(settings={"milestones.entries": ENTRIES, "host.tick_rate": 1})
    game.play_to(10)
    assert game.now() == 10
    game.play_to("Dawn")
    assert game.now() == 30
    with pytest.raises(HardpointError, match="from 30 up"):
        game.play_to(10)
    with pytest.raises(HardpointError, match=r'(?s)game\.reach\("Won"\).*Won: the flag won is 0'):
        game.play_to("Won")
    assert (game.reach("Won"), game.reach("Won"), game.messages()) == (True, False, ["Well done"])


def test_a_lua_test_has_the_same_jumps(tmp_path):
    (file := tmp_path / "jump_test.lua").write_text("""
        it("jumps", function()
          game.open({ settings = { ["milestones.entries"] = { { name = "A", at = 5 }, { name = "B", at = 900 } } } })
          game.play_to("A")
          assert.near(5, game.now(), 0.1)
          assert.is_true(game.reach("B"))
          assert.equal(2, #game.events("milestone_reached"))
          assert.near(900, game.use("milestones").time(), 0.1)
        end)
    """)
    LuaSpec(file).run(1)
