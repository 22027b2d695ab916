"""A jump, a restart and a joiner end with the flags and units of a host that was there throughout."""

import pytest

from peers import seen_by, simulate
from stories import KILL, messages, play, raider, state, times
from support import hardpoint

FLAGS = "waves", "north", "east", "spawns", "ticks", "bursts", "kills", "truce", "rare"
STORY = [
    {
        "name": "Wave",
        "when": {"none": [{"flag": "truce"}]},
        "every": 7,
        "add_flag": "waves",
        "message": "Wave {n}",
        "one_of": [{"add_flag": way, "spawn": raider(way + " {n}")} for way in ("north", "east")],
    },
    {"name": "Truce", "when": {"flag": "waves", "at_least": 4, "for_seconds": 3}, "set_flag": "truce"},
    {"name": "War", "at": 100, "set_flag": {"truce": 0}, "one_of": [{"spawn": raider(n + " {flag.waves}")} for n in "xyz"]},
    {"name": "Escort", "when": {"after": "Wave", "seconds": 9}, "again": True, "times": 3, "spawn": raider("Escort {n}")},
    {"name": "Spawned", "when": {"event": "unit_spawned"}, "again": True, "add_flag": "spawns"},
    {"name": "Tick", "every": 0.5, "add_flag": "ticks", "panel": "{flag.ticks}"},
    {"name": "Rare", "every": 0.5, "chance": 0.02, "add_flag": "rare", "spawn": raider("Rare {flag.rare}")},
    {"name": "Burst", "when": {"flag": "ticks", "at_least": 30}, "again": True, "set_flag": {"ticks": 0}, "add_flag": "bursts"},
    {"name": "Loiter", "when": {"unit": "Scout", "in_zone": "Z"}, "every": 30, "spawn": raider("Spy")},
    KILL,
    {"name": "Goal", "at": 200.2},
]  # fmt: skip


def approximately(flags_and_units):
    flags, units = flags_and_units
    return flags, pytest.approx(units, abs=2)


@pytest.mark.parametrize("start", [0, 13])
def test_a_jump(rig, start):
    with play(rig, *STORY) as host:
        host.advance(200.2)
        expected = state(host, *FLAGS)
    host = play(rig, *STORY)
    host.advance(start)
    rig.seen.clear()
    host.use("milestones").reach("Goal")
    host.advance(0.1)
    assert (state(host, *FLAGS), messages(rig), rig.warnings()) == (approximately(expected), [], [])


def test_a_jump_over_an_ending_stops_there(rig):
    end = {"name": "End", "when": {"flag": "waves", "equals": 3}, "outcome": "won", "message": "Won"}
    play(rig, *STORY, end).use("milestones").reach("Goal")
    assert (times(rig, "Wave"), times(rig, "War"), messages(rig)) == ([0, 7, 14], [], ["Won"])


def test_a_restart_even_with_another_seed(rig):
    def kill_a_raider(host):
        host.advance(10)
        world = host.use("world")
        world.destroy(next(name for name in world.names() if name.endswith(" 1")))

    with play(rig, *STORY) as host:
        kill_a_raider(host)
        host.advance(190.2)
        expected = state(host, *FLAGS), host.use("ui").panels("Ann"), messages(rig)
    rig.seen.clear()
    for seed, until in enumerate((22, 150, 200.2)):
        with play(rig, *STORY, seed=seed, **{"milestones.persist": True}) as host:
            kill_a_raider(host) if seed == 0 else host.advance(1)
            host.advance(until - host.use("milestones").time())
            found = state(host, *FLAGS), host.use("ui").panels("Ann"), messages(rig)
    assert found[0] == approximately(expected[0])
    assert (found[1:], rig.warnings()) == (expected[1:], [])


def test_a_story_that_has_ended_stays_ended_after_a_restart(rig):
    for _ in range(2):
        with play(rig, {"name": "End", "at": 2, "outcome": "won"}, {"name": "Late", "at": 2}, **{"milestones.persist": True}) as host:  # fmt: skip
            host.advance(10)
            assert (host.use("milestones").ending().outcome, host.now() <= 2) == ("won", True)
    assert times(rig, "Late") == []


@pytest.mark.slow
def test_a_week_of_repeats_stores_no_more_than_an_hour(rig):
    wave = {"name": "Wave", "every": 20, "add_flag": "waves", "spawn": raider()}
    sweep = {"name": "Sweep", "when": {"after": "Wave", "seconds": 30}, "again": True, "remove": "Raider {n}"}
    moments = [{"name": "Hour", "at": 3605}, {"name": "Week", "at": 604_805}]
    sizes = []
    for moment in ("Hour", "Week"):
        with play(rig, wave, sweep, *moments, **{"milestones.persist": True}) as host:
            host.advance(0.05)
            host.use("milestones").reach(moment)
            while not times(rig, moment):
                rig.seen.clear()
                host.advance(0.05)
            host.advance(0.05)
            before = state(host, "waves")
        sizes.append(len(hardpoint("state", "show", "milestones", rig.folder).stdout))
    host = play(rig, wave, sweep, *moments, **{"milestones.persist": True})
    host.advance(0.05)
    assert (before[0], state(host, "waves"), 1000 < sizes[1] < 1.5 * sizes[0]) == ([30_241], approximately(before), True)  # fmt: skip


@pytest.mark.parametrize("id", [1, 9], ids=["follower", "commander"])
def test_a_joiner(rig, id):
    rig.write_settings(
        {"milestones.entries": [each for each in STORY if each["name"] != "Loiter"], "net.share_deaths": True}
    )
    outcomes = []
    for plans in ([5], [5, (id, 150)]):
        rig.seen.clear()
        with simulate(rig, *plans, loss=0.2, delay=0.05) as simulation:
            for time in (10, 160):
                simulation.run_until(time)
                world = simulation.hosts[5].use("world")
                world.destroy(next(name for name in world.names() if name.startswith(("north", "east"))))
            simulation.run_until(170.4)
            outcomes += [state(host, *FLAGS) for host in simulation.hosts.values()]
    assert outcomes == [approximately(outcomes[0])] * 3
    waves = [each.data.n for each in seen_by(rig, id, "milestone_reached") if each.data.name == "Wave"]
    assert (waves, rig.warnings()) == (list(range(1, 16)), [])


def test_each_of_a_burst_reaches_a_peer_once_with_its_fields(rig):
    rig.write_settings({"milestones.entries": [{"name": "it", "when": {"event": "game.go"}, "again": True}]})
    with simulate(rig, 1, 2, loss=0.2, delay=0.1, repeats=0.1) as simulation:
        simulation.run_until(3)
        for number in range(600):
            simulation.hosts[2].emit("game.go", {"text": f"{number:0200}"})
        simulation.run_until(9)
    assert [int(each.data.fields["text"]) for each in seen_by(rig, 1, "milestone_reached")] == list(range(600))


def test_a_new_commander_counts_what_happened_while_there_was_none(rig):
    held = {"name": "Held", "when": {"after": "Beat", "for_seconds": 12}}
    rig.write_settings({"milestones.entries": [KILL, {"name": "Beat", "at": 2, "every": 3}, held], "net.share_deaths": True})  # fmt: skip
    with simulate(rig, 1, (2, 0, 10)) as simulation:
        for time in (5, 13, 15):
            simulation.run_until(time)
            for host in simulation.hosts.values():
                host.use("world").spawn(raider(f"U{time}"))
            simulation.hosts[1].use("world").destroy(f"U{time}")
        simulation.run_until(25)
        assert simulation.hosts[1].use("world").flag("kills") == 3
    rig.seen[:] = seen_by(rig, 1, "milestone_reached")
    assert (times(rig, "Beat"), times(rig, "Held")) == (list(range(2, 25, 3)), [14])


def test_a_peers_late_word_of_a_death_does_not_count_for_the_next_life(rig):
    boss = {"name": "Boss", "when": {"any": [{"none": [{"after": "Boss"}]}, {"unit_dead": "Boss"}]}, "again": True}
    rig.write_settings({"milestones.entries": [boss | {"spawn": raider("Boss")}]})
    with simulate(rig, 1, 2, delay=0.3) as simulation:
        simulation.run_until(5)
        for host in simulation.hosts.values():
            host.use("world").destroy("Boss")
        simulation.run_until(10)
    assert [each.data.n for each in seen_by(rig, 2, "milestone_reached")] == [1, 2]


@pytest.mark.parametrize("time", [10.1, 11, 11.6])
def test_a_kill_counts_once_while_a_new_commander_is_joining(rig, time):
    rig.write_settings({"milestones.entries": [{"name": "Start", "at": 0, "spawn": raider("U")}, KILL], "net.share_deaths": True})  # fmt: skip
    with simulate(rig, 5, (9, 10), delay=0.05) as simulation:
        simulation.run_until(time)
        simulation.hosts[5].use("world").destroy("U")
        simulation.run_until(20)
        assert [host.use("world").flag("kills") for host in simulation.hosts.values()] == [1, 1]


@pytest.mark.parametrize("asked", [1, 2], ids=["follower", "commander"])
def test_a_jump_on_any_peer_passes_each_repeat_in_its_turn(rig, asked):
    boss = {"name": "Boss", "at": 55, "spawn": raider("Boss {flag.beats}")}
    entries = [{"name": "Beat", "every": 0.5, "add_flag": "beats"}, boss, {"name": "Goal", "at": 3000, "message": "Goal"}]  # fmt: skip
    rig.write_settings({"milestones.entries": entries})
    with simulate(rig, 1, 2) as simulation:
        simulation.run_until(5)
        simulation.hosts[asked].use("milestones").reach("Goal")
        simulation.run_until(10.2)
        first, second = (state(host, "beats") for host in simulation.hosts.values())
    assert (first[0], list(first[1]), messages(rig)) == (second[0], ["Ship", "Boss 110"], ["Goal", "Goal"])


def test_a_restart_takes_no_dead_unit_for_a_removed_one(rig):
    escaped = {"name": "Escaped", "when": {"event": "unit_destroyed", "where": {"reason": "removed"}}}
    for _ in range(2):
        with play(rig, {"name": "Wave", "every": 10, "spawn": raider()}, escaped, **{"milestones.persist": True}) as host:  # fmt: skip
            host.advance(2)
            host.use("world").destroy("Raider 1")
            host.advance(2)
    assert (times(rig, "Escaped"), rig.warnings()) == ([], [])
