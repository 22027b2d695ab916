"""Random networks against the rules. HARDPOINT_SEEDS=1000 runs the full set; `-k "[seed-17]"` replays one."""

import math
import os
import random
from collections import Counter

import pytest

from hardpoint_plugins.net import Partition
from peers import simulate

pytestmark = pytest.mark.slow

NAMES = [f"m{index}" for index in range(1, 7)]
MOD = """
    local entries = {}
    for i = 1, 6 do
      entries[i] = { name = "m" .. i, at = 8 * i, units = { Ship = { x = 80 * i, z = 0 } }, run = function(e) hp.log(e.name) end }
    end
    hp.use("milestones").define(entries)
    hp.use("designations").lase("laser " .. hp.use("commander").me(), 1688, { x = 0, z = 0 })
"""
WINDOW, END = 10, 66


def scenario(dice):
    """One peer is there throughout, so the mission's progress is never lost with its last holder."""
    anchor, *others = dice.sample(range(1, 256), dice.randint(2, 10))
    plans = [(anchor, 0, math.inf, False)]
    for id in others:
        joins = dice.choice([0, dice.uniform(0, 45)])
        plans.append((id, joins, dice.choice([math.inf, dice.uniform(joins + 1, 50)]), dice.random() < 0.3))
    partitions = []
    for _ in range(dice.choice([0, 0, 1, 2])):
        begins = dice.uniform(0, 40)
        partitions.append(
            Partition([dice.sample(others, dice.randint(1, len(others)))], begins, dice.uniform(begins, 50))
        )
    return plans, partitions


def settled(now, plans, partitions, seconds):
    moments = [time for plan in plans for time in plan[1:3]]
    return not any(now - seconds < time <= now for time in moments) and not any(
        p.begins <= now < p.ends + seconds for p in partitions
    )


def check_joiner(joiner, anchor):
    ours, theirs = joiner.use("milestones"), anchor.use("milestones")
    assert abs(ours.time() - theirs.time()) < 1
    assert all(
        mine.reached
        for mine, other in zip(ours.all(), theirs.all(), strict=True)
        if other.reached and other.at < theirs.time() - WINDOW - 4
    )
    assert joiner.use("world").unit("Ship").position.distance_to(anchor.use("world").unit("Ship").position) < 10
    assert joiner.use("designations").get(f"laser {anchor.use('commander').me()}")


@pytest.mark.parametrize("seed", range(int(os.environ.get("HARDPOINT_SEEDS", "24"))), ids="seed-{}".format)
def test_the_rules_hold(rig, seed):
    dice = random.Random(seed)
    plans, partitions = scenario(dice)
    rig.mod("a.lua", MOD)
    network = {"loss": 0.2, "delay": dice.uniform(0, 0.2), "repeats": 0.05, "partitions": partitions}
    with simulate(rig, *plans, drift=0.02, seed=seed, **network) as simulation:
        times = Counter()
        while (now := simulation.network.now) < END:
            hosts = simulation.hosts
            for id, host in hosts.items():
                time = host.use("milestones").time()
                assert time >= times[id], "the mission ran backwards"
                times[id] = time
                if settled(now, plans, partitions, WINDOW + 1):
                    assert host.use("commander").current() == max(hosts)
            for id, joins, _, _ in plans[1:]:
                if id in hosts and 1.75 < now - joins <= 2 and settled(now, [], partitions, 2):
                    check_joiner(hosts[id], hosts[plans[0][0]])
            simulation.run_until(now + 0.25)

        for host in simulation.hosts.values():
            assert host.use("commander").current() == max(simulation.hosts)
            assert host.use("milestones").current().name == NAMES[-1]
            assert host.use("world").unit("Ship").position.x == 480
            assert sorted(entry.peer for entry in host.use("designations").all()) == sorted(simulation.hosts)

    assert (rig.failures(), rig.warnings()) == ([], [])
    for id, joins, _, _ in plans:
        mine = [each for each in rig.seen if each.peer == id]
        fired = [each for each in mine if each.event == "milestone_reached"]
        assert (
            [each.data.name for each in fired]
            == [each.data.text for each in mine if each.event == "log"]
            == NAMES[: len(fired)]
        )
        assert all(each.data.commander != each.data.previous for each in mine if each.event == "commander_changed")
        if not partitions:
            assert all(each.data.catch_up == (each.data.at < joins) for each in fired if abs(each.data.at - joins) > 3)
            if id != plans[0][0]:
                due = {
                    each.data.name
                    for each in rig.seen
                    if each.event == "milestone_reached" and each.peer == plans[0][0] and each.t < joins
                }
                assert all(each.t <= joins + 2 for each in fired if each.data.name in due)
