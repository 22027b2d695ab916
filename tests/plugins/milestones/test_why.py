"""What a milestone says that it is waiting for."""

import pytest

from hardpoint_plugins.kit.testing import ModError
from stories import DEATH, KILL, play
from support import ROOT, hardpoint


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ({"when": {"flag": "kills", "at_least": 10}}, [("the flag kills is 1, and needs 10", False, None)]),
        ({"when": {"flag": "kills", "below": 0}}, [("the flag kills is 1, and needs to be below 0", False, None)]),
        ({"when": {"group_dead": "Guards"}}, [("Guards has 1 of 2 left: G2", False, None)]),
        ({"when": {"unit_dead": "G2"}}, [("G2 is alive", False, None)]),
        ({"when": {"unit": "Scout", "in_zone": "Z"}}, [("Scout is not in Z: it is 300 m from its centre", False, None)]),
        ({"when": {"side": "red", "in_zone": "Z"}}, [("no red unit is in Z", False, None)]),
        ({"when": {"after": "Kill", "seconds": 30}}, [("Kill happened at 5 s, and 30 s must pass: due in 15 s", False, 35)]),
        ({"when": {"flag": "kills", "for_seconds": 60}}, [("the flag kills is 1; it has held for 15 s of 60 s: due in 45 s", False, 65)]),
        ({"when": DEATH | {"where": {"side": "blue"}}}, [("the event unit_destroyed with side = blue has not come; the last had side = red", False, None)]),
        ({"at": 100}, [("its time is 100 s: due in 80 s", False, 100)]),
        ({"at": 10, "chance": 0}, [("it happened at 10 s, but its chance failed", True, None)]),
        ({"when": {"flag": "kils"}}, [("the flag kils is 0, and needs to be set. Nothing has set it; did you mean 'kills'?", False, None)]),
        ({"at": 10}, [("it happened at 10 s", True, None)]),
        (
            {"at": 1, "every": 8, "times": 5},
            [("it has happened 3 of 5 times, last at 17 s", True, None), ("it repeats every 8 s: due in 5 s", False, 25)],
        ),
        (
            {"at": 10, "when": {"none": [{"unit_dead": "G1"}, {"flag": "x"}]}},
            [
                ("its time is 10 s", True, None),
                ("none of these must hold, and 1 does", False, None),
                ("G1 is dead", True, None),
                ("the flag x is 0", False, None),
            ],
        ),
    ],
)  # fmt: skip
def test_each_part_says_what_it_sees(rig, entry, expected):
    host = play(rig, KILL, {"name": "it", **entry})
    host.advance(5)
    host.use("world").destroy("G1")
    host.advance(15)
    assert [(each.text, each.holds, each.due) for each in host.use("milestones").why("it")] == expected


def test_asking_runs_none_of_a_mods_functions(rig):
    rig.mod("m.lua", 'hp.use("milestones").define({ { name = "it", when = function() hp.log("asked") end } })')
    host = play(rig)
    host.advance(0.1)
    assert (host.use("milestones").why("it")[0].text, rig.logs()) == ("a mod's own test gave false", ["asked"])


def test_a_run_that_ends_lists_what_was_still_waiting():
    output = hardpoint("run", ROOT / "examples/defence", "--fast", "--for", 10).stdout
    assert "Still waiting:\n" in output
    assert "  Victory: the flag kills is 0, and needs 6\n" in output


def test_a_test_that_times_out_says_why(game):
    game.open(ROOT / "examples/defence")
    with pytest.raises(ModError, match="Still waiting:\n  Victory: the flag kills is 0, and needs 6"):
        game.run_until("milestone_reached", {"name": "Victory"}, timeout=5)
    with pytest.raises(Exception, match="'Victory' did not come, since 'Defeat' ended the story at 53 s"):
        game.play_to("Victory")
