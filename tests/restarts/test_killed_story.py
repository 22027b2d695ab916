"""`python dev.py soak story` plays this 500 times."""

import pytest

from killed_story import WAVES, Dcs, Luanti, play
from support import Rig

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return play(Rig(tmp_path_factory.mktemp("unbroken")), Dcs, seed=0, kills=0)[0]


def test_with_no_kill_each_reward_is_paid_once(unbroken):
    deaths = [f"{name} destroyed" for wave in WAVES for name in wave]
    milestones = ["First", "Second", "Lull", "Payday", "Third", "Won", *["Kill"] * 9, *["Toss"] * 6]
    tosses = [each for each in unbroken[2] if each.startswith(("heads", "tails"))]
    assert sorted(each[-1] for each in tosses) == list("123456")
    assert unbroken == (
        ["Monument"],
        [
            "Bonus paid",
            "Counted 9 spawns",
            *(f"Kill {n} makes {n}" for n in range(1, 10)),
            "Wave 1",
            "Wave 2",
            "Wave 3",
            "Won",
        ],
        sorted([*deaths, *milestones, *tosses, "bonus", "ended won"]),
        True,
    )


@pytest.mark.parametrize(("game", "seed"), [(Dcs, 1), (Dcs, 2), (Dcs, 3), (Luanti, 4)])
def test_kills_change_nothing_for_the_players(rig, unbroken, game, seed):
    ending, ways = play(rig, game, seed, kills=4)
    assert ending == unbroken, ways
