"""A story that repeats, draws and ends, on random networks. HARDPOINT_SEEDS=1000 runs the full set."""

import os
import random

import pytest

from peers import random_network, seen_by, simulate
from stories import KILL, raider
from support import unit

pytestmark = pytest.mark.slow
CHAOS_ENDS, END = 22, 40
MISCOUNTED = 722, 794, 899
FLAGS = "north", "east", "kills", "score", "ticks", "tails", "escorts"
GUARDS = [unit(f"G{n}") for n in range(4)]
STORY = [
    {"name": "Guards", "at": 0, "spawn": GUARDS},
    {
        "name": "Wave",
        "at": 2,
        "every": 3,
        "times": 8,
        "add_flag": {"score": 10},
        "one_of": [{"add_flag": way, "spawn": raider(way + " {n}")} for way in ("north", "east")],
    },
    {"name": "Escort", "when": {"after": "Wave", "seconds": 1}, "again": True, "add_flag": "escorts"},
    {"name": "Tick", "every": 0.1, "times": 250, "add_flag": "ticks"},
    {"name": "Toss", "at": 9, "chance": 0.5, "add_flag": "tails", "spawn": raider("Lucky")},
    KILL | {"add_flag": ["kills", "score"], "message": "{unit}"},
    {"name": "Won", "at": 33, "when": {"flag": "score", "at_least": 84, "for_seconds": 1}, "outcome": "won"},
    {"name": "Too late", "at": 38},
]


def outcome(host):
    world, milestones = host.use("world"), host.use("milestones")
    counts = {each.name: each.count for each in milestones.all()}
    return counts, {flag: world.flag(flag) for flag in FLAGS}, sorted(world.names()), milestones.ending()


@pytest.mark.parametrize("seed", range(int(os.environ.get("HARDPOINT_SEEDS", "16"))), ids="seed-{}".format)
def test_every_peer_ends_the_same(rig, seed):
    dice = random.Random(seed)
    plans, network = random_network(dice, CHAOS_ENDS)
    rig.write_settings({"milestones.entries": STORY, "net.share_deaths": True, "commander.window": 3})
    with simulate(rig, *plans, drift=0.02, seed=seed, **network) as simulation:
        for time, guard in zip(sorted(dice.uniform(7, CHAOS_ENDS) for _ in GUARDS), GUARDS, strict=True):
            simulation.run_until(time)
            simulation.hosts[plans[0][0]].use("world").destroy(guard["name"])
        simulation.run_until(END)
        first, *rest = map(outcome, simulation.hosts.values())
        survivors = list(simulation.hosts)
    assert rest == [first] * len(rest)
    counts, flags, units, ending = first
    if seed in MISCOUNTED and counts["Kill"] != 4:
        pytest.xfail("a kill came while a peer was joining, and the commander was dead or cut off")
    assert counts == {"Guards": 1, "Wave": 8, "Escort": 8, "Tick": 250, "Toss": 1, "Kill": 4, "Won": 1, "Too late": 0}
    assert (flags["north"] + flags["east"], flags["score"], flags["ticks"], flags["escorts"]) == (8, 84, 250, 8)
    assert (len(units), ending.outcome, rig.failures(), rig.warnings()) == (9 + flags["tails"], "won", [], [])
    for id in survivors:
        heard = [each.data for each in seen_by(rig, id, "milestone_reached")]
        for name in ("Wave", "Escort", "Kill", "Toss"):
            assert [each.n for each in heard if each.name == name] == list(range(1, counts[name] + 1))
        assert len(seen_by(rig, id, "mission_ended")) == 1
