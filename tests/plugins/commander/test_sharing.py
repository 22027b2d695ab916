"""Shared values and deaths, on simulated networks and beside the released version."""

import contextlib
import os
import random

import pytest

from hardpoint import HardpointError, Host
from hardpoint_plugins.net import Partition
from hardpoint_plugins.world import Position, UnitSpec, facts
from peers import SHIP, NatsServer, seen_by, simulate
from support import Process

DEATHS = ["net.share_deaths=true", "commander.window=2"]
TANKS = """
    for n = 0, 29 do
      hp.use("world").spawn({ name = "T" .. n, side = "red", kind = "vehicle", position = { x = 0, z = 0 } })
    end
"""


def tank(name):
    return {"name": name, "side": "red", "kind": "vehicle", "position": {"x": 0, "z": 0}}


def everywhere(simulation, service, call, *args):
    return [getattr(host.use(service), call)(*args) for host in simulation.hosts.values()]


def test_keys_are_a_mods_own_and_a_failed_start_leaves_no_trace(rig):
    rig.mod("a.lua", 'local c = hp.use("commander"); c.set("k", { 1 }); hp.log(c.get("k")[1])')
    rig.mod("b.lua", 'hp.log(tostring(hp.use("commander").get("k")))')
    host = rig.open()
    rig.save("a.lua", 'hp.use("commander").set("k", { 2 }); error("no")')
    host.advance(2)
    rig.save("a.lua", 'local c = hp.use("commander"); hp.log(c.get("k")[1]); c.set("k", nil)')
    host.advance(2)
    assert [line for line in rig.logs() if len(line) < 4] == ["1", "nil", "1"]
    assert [(e.mod, e.key, e.value) for e in rig.events("shared_value_changed")] == [("a", "k", [1]), ("a", "k", None)]


def test_each_limit_says_what_it_is(rig):
    host = rig.open()
    commander = host.use("commander")
    with pytest.raises(HardpointError, match="8,192 bytes"):
        commander.set("k", "x" * 9000)
    with pytest.raises(HardpointError, match="function"):
        commander.set("k", print)
    assert all(commander.set(str(key), 1) for key in range(1000))
    with pytest.raises(HardpointError, match="less often"):
        commander.set("1", 2)
    host.advance(1.5)
    with pytest.raises(HardpointError, match="no room for 'more'"):
        commander.set("more", 1)
    assert commander.set("1", None)
    assert commander.set("more", 1)


def test_a_joiner_has_the_values_before_it_commands_and_steady_traffic_is_small(rig):
    with simulate(rig, 1, 2, (9, 10), loss=0.2, delay=0.05) as simulation:
        simulation.run_until(5)
        for key in range(200):
            assert everywhere(simulation, "commander", "set", str(key), "x" * 100) == [False, True]
        simulation.run_until(11.5)
        assert len(seen_by(rig, 9, "shared_value_changed")) == 200
        simulation.run_until(15)
        before = simulation.hosts[9].use("net").stats().bytes_sent
        simulation.run_until(25)
        assert simulation.hosts[9].use("net").stats().bytes_sent - before < 2500


def test_writes_keep_their_age_between_hosts_that_have_never_met(rig):
    with simulate(rig, 1, (2, 20), partitions=[Partition([[2]], 0, 30)]) as simulation:
        for time, peer, key in [(22, 1, "a"), (23, 2, "a"), (24, 2, "b"), (25, 1, "b")]:
            simulation.run_until(time)
            assert simulation.hosts[peer].use("commander").set(key, peer)
        simulation.run_until(34)
        assert [everywhere(simulation, "commander", "get", key) for key in "ab"] == [[2, 2], [1, 1]]


def test_the_newer_write_wins_when_hosts_that_started_close_together_split_before_any_write(rig):
    with simulate(
        rig, 1, (2, 0.9), settings=["commander.window=2"], partitions=[Partition([[2]], 5, 12)]
    ) as simulation:
        for time, peer in [(10, 1), (10.4, 2)]:
            simulation.run_until(time)
            assert simulation.hosts[peer].use("commander").set("k", peer)
        simulation.run_until(16)
        assert everywhere(simulation, "commander", "get", "k") == [2, 2]


@pytest.mark.parametrize("seed", range(12))
def test_peers_agree_through_loss_crashes_and_a_split(rig, seed):
    rig.mod("a.lua", TANKS)
    chance, newest, dead = random.Random(seed), {}, set()
    crash, split = chance.uniform(5, 20), chance.uniform(5, 20)
    plans = 1, 2, (3, 0, crash), (3, crash + chance.uniform(1, 8)), (4, chance.uniform(5, 34))
    network = {"loss": 0.2, "delay": 0.05, "partitions": [Partition([[1, 4]], split, split + 10)]}
    with simulate(rig, *plans, settings=DEATHS, seed=seed, drift=0.001, **network) as simulation:
        for time in range(3, 33):
            simulation.run_until(time)
            peer, host = chance.choice(list(simulation.hosts.items()))
            if peer == 3 and time < crash < time + 3:
                continue  # what a host tells nobody before it crashes is lost
            key, value = chance.choice("abc"), chance.choice([None, time, {"t": time}])
            if host.use("commander").set(key, value):
                newest[key] = value
            if host.use("world").destroy(name := f"T{chance.randrange(30)}"):
                dead.add(name)
        simulation.run_until(42)
        assert newest
        for key, value in newest.items():
            assert everywhere(simulation, "commander", "get", key) == [value] * 4
        live = {"Ship", *(f"T{n}" for n in range(30))} - dead
        assert list(map(set, everywhere(simulation, "world", "names"))) == [live] * 4


def test_a_death_keeps_its_blame_and_a_name_spawned_again_lives(rig):
    with simulate(rig, 1, 2, (3, 10), (4, 20), settings=DEATHS, loss=0.2) as simulation:
        simulation.run_until(5)
        everywhere(simulation, "world", "spawn", tank("T"))
        simulation.hosts[1].use("world").destroy("T", {"by": "Ship", "weapon": "gun", "by_player": "Ann"})
        simulation.run_until(11)
        simulation.hosts[3].use("world").spawn(tank("T"))
        simulation.run_until(15)
        assert everywhere(simulation, "world", "is_dead", "T") == [True] * 3
        everywhere(simulation, "world", "spawn", tank("T"))
        simulation.run_until(21)
        simulation.hosts[4].use("world").spawn(tank("T"))
        simulation.run_until(25)
        assert all(everywhere(simulation, "world", "unit", "T"))
        assert [(e.by, e.weapon, e.by_player) for e in rig.events("unit_destroyed")] == [("Ship", "gun", "Ann")] * 3
        simulation.hosts[4].use("world").destroy("T")
        simulation.run_until(28)
        assert everywhere(simulation, "world", "is_dead", "T") == [True] * 4


def test_a_unit_that_is_spawned_again_at_once_dies_once_on_each_peer(rig):
    with simulate(rig, 1, 2, settings=DEATHS) as simulation:
        simulation.run_until(5)
        world = simulation.hosts[1].use("world")
        world.destroy("Ship")
        world.spawn(tank("Ship"))
        simulation.run_until(8)
        assert all(everywhere(simulation, "world", "unit", "Ship"))
        assert [len(seen_by(rig, peer, "unit_destroyed")) for peer in (1, 2)] == [1, 1]


def test_mirrored_units_are_left_alone_and_a_new_round_forgets(rig):
    with simulate(rig, 1, settings=DEATHS) as simulation:
        settings, plugins = [SHIP, *DEATHS, "net.id=2"], {"link": simulation.network.plugin()}
        with Host.open(rig.folder, settings=settings, watch=False, persist=False, plugins=plugins) as game:

            def run(*told):
                for fact in told:
                    game._kernel.door.send(game._kernel.door.inlets["world.facts"], fact)
                for _ in range(80):
                    simulation.step()
                    game.step(0.05)

            world = simulation.hosts[1].use("world")
            for name in "AB":
                world.spawn(tank(name))
            run(*(facts.Appeared(UnitSpec(**tank(name) | {"position": Position(0, 0, 0)})) for name in "AB"))
            world.destroy("A")
            world.destroy("Ship")
            run(facts.Gone("B", "destroyed"))
            assert (world.names(), game.use("world").names()) == (("B",), ("A",))
            run(facts.RoundBegan())
            simulation.join(3)
            run()
            assert simulation.hosts[3].use("world").names() == ("Ship",)


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new"), [(1, 2), (2, 1)])
def test_a_released_peer_takes_part_in_either_role(rig, released, old, new):
    rig.mod(
        "a.lua",
        """
        local commander = hp.use("commander")
        hp.use("milestones").define({ { name = "first", at = 0 }, { name = "second", at = 4 } })
        hp.use("designations").lase("laser " .. commander.me(), 1688, "Ship")
        if hp.settings.new then hp.every(0.2, function() commander.set("k", hp.now()) end) end
        """.replace("hp.settings.new", f"commander.me() == {new}"),
    )
    with NatsServer() as server, contextlib.ExitStack() as running:

        def start(id, *more, **options):
            flags = [
                part for each in (SHIP, f"net.url={server.url}", f"net.id={id}", *more) for part in ("--set", each)
            ]
            return running.enter_context(Process(rig.folder, rig.folder, *flags, name=f"peer{id}", **options))

        peers = {old: start(old, env=os.environ | released.env), new: start(new, "net.share_deaths=true")}
        for id, process in peers.items():
            process.wait_for("commander_changed", commander=2)
            process.wait_for("designation_published", designator=f"laser {3 - id}", peer=3 - id)
            process.wait_for("milestone_reached", name="second")
            assert (len(process.events("milestone_reached")), process.events("mod_failed")) == (2, [])
            assert "dropped a message" not in process.output()
        if new == 2:
            assert peers[new].wait_for("shared_value_changed")["t"] < 5
