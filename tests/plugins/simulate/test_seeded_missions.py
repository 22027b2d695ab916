"""A mission with conditions, shared values and deaths, on random networks. HARDPOINT_SEEDS=1000 runs the full set."""

import math
import os
import random
from collections import Counter

import pytest

from hardpoint_plugins.net import Partition
from peers import random_network, seen_by, simulate

pytestmark = pytest.mark.slow

MISSION = """
net.share_deaths = true
commander.window = 3
world.zones = [{ name = "Z", x = 100, z = 0, radius = 20 }]
"""
MOD = """
    local world, commander = hp.use("world"), hp.use("commander")
    local function tank(name, more)
      more.name, more.side, more.kind, more.position = name, "red", "vehicle", { x = 0, z = 500 }
      return more
    end
    local north = { { x = 90000, z = 0, speed = 10 } }
    world.spawn(tank("G1", { group = "Guards" })); world.spawn(tank("G2", { group = "Guards" }))
    world.spawn(tank("Relief", { late = true, route = north })); world.spawn(tank("Due", { start_time = 7, route = north }))
    world.route("Ship", north)
    local entries = {
      { name = "contact", when = { unit = "Ship", in_zone = "Z" } },
      { name = "fallback", when = { after = "contact", seconds = 9 }, remove = "G2" },
      { name = "taken", when = { group_dead = "Guards" }, activate = "Relief", message = "taken" },
      { name = "counter", when = { after = "taken", seconds = 2 }, spawn = tank("Hind", {}), route = { Hind = north } },
      { name = "timed", at = 12, set_flag = "late", route = { Due = { { x = 0, z = 90000 } } } },
      { name = "won", when = { all = { { flag = "late" }, { after = "counter" }, { unit_dead = "G1" } } } },
    }
    for _, entry in ipairs(entries) do
      entry.run = function(event) hp.log(event.name); commander.set("phase", event.name .. " by " .. commander.me()) end
    end
    hp.use("milestones").define(entries)
    hp.provide("probe", { phase = function() return commander.get("phase") end })
"""
NAMES = {"contact", "fallback", "taken", "counter", "timed", "won"}
CHAOS_ENDS, END = 22, 36


def mission(rig):
    rig.write("mission.toml", MISSION)
    rig.mod("a.lua", MOD)


def outcome(host):
    milestones = [(each.name, each.at, each.reached) for each in host.use("milestones").all()]
    return milestones, host.use("probe").phase(), sorted(host.use("world").names())


@pytest.mark.parametrize("seed", range(int(os.environ.get("HARDPOINT_SEEDS", "16"))), ids="seed-{}".format)
def test_every_peer_ends_the_same(rig, seed):
    dice = random.Random(seed)
    plans, network = random_network(dice, CHAOS_ENDS)
    mission(rig)
    with simulate(rig, *plans, drift=0.02, seed=seed, **network) as simulation:
        for time, victim in sorted((dice.uniform(1, CHAOS_ENDS), name) for name in ("G1", "G2")):
            simulation.run_until(time)
            lasting = [id for id, _, leaves in plans if id in simulation.hosts and leaves == math.inf]
            simulation.hosts[dice.choice(lasting)].use("world").destroy(victim)
        simulation.run_until(END)
        first, *rest = map(outcome, simulation.hosts.values())
        survivors = list(simulation.hosts)
    assert rest == [first] * len(rest)
    assert (first[1] is not None, first[2]) == (True, ["Due", "Hind", "Relief", "Ship"])
    assert (rig.failures(), rig.warnings()) == ([], [])
    for id in survivors:
        assert Counter(each.data.text for each in seen_by(rig, id, "log")) == dict.fromkeys(NAMES, 1)
        assert len(seen_by(rig, id, "message")) <= 1


@pytest.mark.parametrize("id", [1, 9], ids=["follower", "commander"])
def test_a_joiner_400_seconds_late_has_every_unit_in_place_within_two(rig, id):
    mission(rig)
    with simulate(rig, 5, (id, 400), loss=0.2, delay=0.1) as simulation:
        simulation.run_until(14)
        simulation.hosts[5].use("world").destroy("G1")
        simulation.run_until(402)
        old, new = simulation.hosts[5], simulation.hosts[id]
        assert outcome(new) == outcome(old)
        for theirs in old.use("world").units():
            travelled = math.hypot(theirs.position.x, theirs.position.z - 500)
            assert new.use("world").unit(theirs.name).position.distance_to(theirs.position) < travelled / 100
    order = [[each.data.name for each in seen_by(rig, peer, "milestone_reached")] for peer in (5, id)]
    assert (order[1], seen_by(rig, id, "message")) == (order[0], [])


def test_a_peer_that_started_alone_catches_up_when_the_split_heals(rig):
    mission(rig)
    with simulate(rig, 9, (1, 20), partitions=[Partition([[1]], 0, 24)]) as simulation:
        simulation.run_until(28)
        assert outcome(simulation.hosts[1]) == outcome(simulation.hosts[9])
