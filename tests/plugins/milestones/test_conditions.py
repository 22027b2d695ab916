"""Conditions, actions, jumps and saved progress, on one host."""

import pytest

from hardpoint import HardpointError, MissionError
from peers import simulate
from support import hardpoint, on_start, unit

UNITS = [
    unit("Scout", "blue", route=[{"x": 1000, "z": 0, "speed": 10}]),
    unit("G1", group="Guards", x=900),
    unit("G2", group="Guards", x=900),
    unit("Relief", "blue", late=True, route=[{"x": 9000, "z": 0, "speed": 10}]),
    unit("Seat", "blue", seat=True, x=-500),
]
ZONES = {"world.zones": [{"name": "Z", "x": 500, "z": 0, "radius": 100}]}


def play(rig, *entries, **settings):
    return rig.open(UNITS, {**ZONES, "milestones.entries": list(entries), **settings})


def reached(rig):
    return [(each.name, round(each.at, 1)) for each in rig.events("milestone_reached")]


@pytest.mark.parametrize(
    ("when", "at"),
    [
        ({"unit": "Scout", "in_zone": "Z"}, 40),
        ({"side": "blue", "in_zone": "Z"}, 40),
        ({"side": "red", "in_zone": "Z"}, None),
        ({"unit_dead": "G1"}, 5),
        ({"unit_dead": "Seat"}, None),
        ({"group_dead": "Guards"}, 10),
        ({"group_dead": "Relief"}, None),
        ({"flag": 7}, 15),
        ({"event": "m.go"}, 20),
        ({"event": "player_left"}, 20),
        ({"after": "first"}, 2),
        ({"after": "first", "seconds": 30}, 32),
        ({"all": [{"flag": 7}, {"unit_dead": "G1"}]}, 15),
        ({"all": [{"event": "m.go"}, {"unit": "Scout", "in_zone": "Z"}]}, 40),
        ({"any": [{"flag": "never"}, {"all": [{"unit_dead": "G2"}, {"after": "first", "seconds": 9}]}]}, 11),
    ],
)
def test_a_condition_fires_once_as_soon_as_it_holds(rig, when, at):
    rig.mod("m.lua", """local w = hp.use("world"); w.join("Ann", "Seat")
        hp.after(5, function() w.destroy("G1") end); hp.after(10, function() w.destroy("G2") end)
        hp.after(15, function() w.set_flag(7) end); hp.after(20, function() w.leave("Ann"); hp.emit("m.go") end)""")  # fmt: skip
    play(rig, {"name": "first", "at": 2}, {"name": "it", "when": when}).advance(80)
    assert reached(rig) == [("first", 2), *([("it", at)] if at else [])]


def test_at_means_not_before_and_an_entry_with_no_time_keeps_its_place(rig):
    host = play(rig, {"name": "a", "at": 9}, {"name": "b", "when": {"flag": "x"}}, {"name": "c", "at": 4, "when": {"flag": "x"}})  # fmt: skip
    milestones = host.use("milestones")
    assert [(m.name, m.at, m.waits_for) for m in milestones.all()] == [("c", None, "the flag x, not before 4 s"), ("a", 9, None), ("b", None, "the flag x")]  # fmt: skip
    host.advance(1)
    host.use("world").set_flag("x")
    host.advance(5)
    assert (reached(rig), milestones.current().name) == ([("b", 1), ("c", 4)], "c")


def test_every_action_and_then_run(rig, lua):
    lua("""hp.use("milestones").define({ { name = "go", at = 1, message = { text = "Go", side = "blue" }, activate = "Relief",
        spawn = { { name = "New", side = "red", kind = "vehicle", position = { x = 0, z = 0 } } },
        route = { New = { { x = 0, z = 100, speed = 10 } } }, remove = { "G1" }, set_flag = { a = 3, b = true },
        smoke = { position = { x = 1, z = 2 }, seconds = 4 }, sound = "horn.ogg",
        run = function() hp.log(hp.use("world").flag("a") + hp.use("world").flag("b") == 4) end } })""")
    host = play(rig)
    host.advance(6)
    world = host.use("world")
    assert (world.names(), world.unit("New").position.z) == (("Scout", "G2", "Relief", "New"), 50)
    assert [(each.text, each.side) for each in rig.events("message")] == [("Go", "blue")]
    assert ([each.kind for each in rig.events("effect")], host.use("ui").smokes()) == (["smoke", "sound"], ())
    assert (rig.logs(), rig.warnings()) == (["true"], [])


def test_a_function_that_raises_is_its_mods_error_and_counts_as_false(rig):
    rig.mod("m.py", on_start('hp.use("milestones").define([{"name": "f", "when": lambda: hp.now() > 3 or 1 / 0}])'))
    play(rig).advance(5)
    assert (rig.failure().mod, rig.failure().line, [(name, 3 <= at <= 3.3) for name, at in reached(rig)]) == ("m", 4, [("f", True)])  # fmt: skip


def test_a_reload_fires_nothing_again_even_under_a_new_name(rig):
    table = 'hp.use("milestones").define({ { name = "a", when = { unit_dead = "G1" }, message = "Hit" } })'
    rig.mod("m.lua", table)
    host = play(rig)
    host.use("world").destroy("G1")
    for source in (table + " ", table.replace('"a"', '"b"')):
        host.advance(1)
        rig.save("m.lua", source)
    host.advance(1)
    assert (len(rig.events("message")), host.use("milestones").current().name, rig.failures()) == (1, "b", [])


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('when = { side = "red", in_zone = "Zz" }', "'Zz', which is no zone. Did you mean 'Z'?"),
        ('when = { any = [{ group_dead = "Gaurds" }] }', "no group. Did you mean 'Guards'?"),
        ('when = { unit_dead = "Scuot" }', "no unit. Did you mean 'Scout'?"),
        ('when = { event = "unit_destoryed" }', "Did you mean 'unit_destroyed'?"),
        ('when = { after = "frist" }', "no milestone. Did you mean 'first'?"),
        ('when = { after = "second" }', "goes in a circle: 'second' after 'second'"),
        ('when = { unit = "Scout" }', "has { unit }, but must be one of { unit, in_zone }"),
        ('activate = ["Releif"]', "no group. Did you mean 'Relief'?"),
        ("route = { Scuot = [] }", "no unit. Did you mean 'Scout'?"),
        ('remove = "Hnid"', "no unit. Did you mean 'Hind'?"),
    ],
)
def test_a_wrong_name_refuses_the_table_at_its_line(rig, line, said):
    hind = '{ name = "Hind", side = "red", kind = "helicopter", position = { x = 0, z = 0 } }'
    rig.write("mission.toml", f'[[milestones.entries]]\nname = "first"\nat = 1\nspawn = [{hind}]\n[[milestones.entries]]\nname = "second"\nat = 2\n{line}')  # fmt: skip
    with pytest.raises(MissionError, match=r"mission\.toml:8: ") as refusal:
        rig.open(UNITS, ZONES)
    assert said in str(refusal.value)


def test_check_finds_every_wrong_name(rig):
    rig.write("mission.toml", '[[milestones.entries]]\nname = "a"\nwhen = { unit_dead = "X" }\nactivate = ["Y"]')
    result = hardpoint("check", rig.folder)
    assert (result.returncode != 0, "mission.toml:3" in result.stdout, "mission.toml:4" in result.stdout) == (True,) * 3


def test_reaching_a_timed_milestone_catches_up_with_the_earlier_ones_as_of_their_time(rig):
    host = play(
        rig,
        {"name": "a", "at": 20, "activate": ["Relief"], "message": "skipped"},
        {"name": "b", "at": 30, "route": {"Scout": [{"x": 300, "z": 9000, "speed": 10}]}},
        {"name": "c", "at": 100, "message": "shown"},
        {"name": "d", "when": {"flag": "never"}},
    )
    milestones, world = host.use("milestones"), host.use("world")
    assert (milestones.reach("c"), milestones.reach("c"), milestones.time()) == (True, False, 100)
    assert (world.unit("Relief").position.x, world.unit("Scout").position.z) == pytest.approx((800, 700))
    assert milestones.reach("d")
    assert [each.catch_up for each in rig.events("milestone_reached")] == [True, True, False, False]
    assert [each.text for each in rig.events("message")] == ["shown"]
    with pytest.raises(HardpointError, match="there is no milestone 'cc'"):
        milestones.reach("cc")


def test_a_jump_puts_looping_and_starting_units_where_time_would_have(rig):
    lap = [{"x": 70, "z": 0, "speed": 7}, {"x": 0, "z": 30, "speed": 13}]
    units = [unit("Loop", route=lap, loop=True), unit("Due", start_time=40, route=lap), unit("Later", start_time=505, route=lap)]  # fmt: skip
    places = []
    for jump in (False, True):
        with rig.open(units, {"milestones.entries": [{"name": "m", "at": 500}]}) as host:
            host.use("milestones").reach("m") if jump else host.advance(500)
            host.advance(10)
            places.append([axis for each in host.use("world").units() for axis in (each.position.x, each.position.z)])
    assert (len(places[0]), places[1]) == (6, pytest.approx(places[0], abs=1e-3))


@pytest.mark.parametrize(("persist", "goes_on"), [(True, True), ("season 2", False)])
def test_a_host_that_persists_goes_on_where_it_stopped(rig, persist, goes_on):
    entries = [{"name": "a", "when": {"unit_dead": "G1"}, "message": "Once", "activate": "Relief"}, {"name": "b", "at": 50}]  # fmt: skip
    with play(rig, *entries, **{"milestones.persist": True}) as host:
        host.advance(10)
        host.use("world").destroy("G1")
        host.advance(20)
    host = play(rig, *entries, **{"milestones.persist": persist})
    host.advance(21)
    assert (reached(rig), len(rig.events("message"))) == ([("a", 10), *[("a", 10), ("b", 50)] * goes_on], 1)
    assert not goes_on or host.use("world").unit("Relief").position.x == pytest.approx(410, abs=11)


def define(*entries):
    listed = ", ".join(f'{{ name = "{name}", when = {when}, message = "Now" }}' for name, when in entries)
    return f'hp.use("milestones").define({{ {listed} }})'


DEAD, YES, NO = '{ unit_dead = "G1" }', "function() return true end", "function() return false end"


@pytest.mark.parametrize(
    ("before", "after", "passed"),
    [
        ([("a", DEAD), ("b", DEAD)], [("x", DEAD), ("y", DEAD)], ["x", "y"]),
        ([("a", DEAD), ("b", '{ after = "a" }')], [("x", DEAD), ("y", '{ after = "x" }')], ["x", "y"]),
        ([("a", YES), ("b", NO)], [("x", YES), ("y", NO)], ["x"]),
        ([("a", NO), ("b", YES)], [("x", NO), ("y", YES)], ["y"]),
    ],
)
def test_renaming_several_at_once_fires_none_again(rig, before, after, passed):
    rig.mod("m.lua", define(*before))
    host = play(rig)
    host.use("world").destroy("G1")
    host.advance(1)
    rig.save("m.lua", define(*after))
    host.advance(2)
    assert len(rig.events("message")) == len(passed)
    assert [each.name for each in host.use("milestones").all() if each.reached] == passed


def test_going_back_to_an_old_name_does_not_fire_again(rig):
    rig.mod("m.lua", define(("a", DEAD)))
    host = play(rig)
    host.advance(1)
    rig.save("m.lua", define(("b", DEAD)))
    host.advance(1)
    host.use("world").destroy("G1")
    host.advance(1)
    rig.save("m.lua", define(("a", DEAD)))
    host.advance(1)
    assert [name for name, _ in reached(rig)] == ["b"]


def test_a_save_that_fails_to_start_leaves_the_old_conditions_waiting(rig):
    rig.mod("m.lua", define(("a", DEAD)))
    host = play(rig)
    host.advance(1)
    rig.save("m.lua", define(("b", YES)) + '; error("oops")')
    host.advance(1)
    host.use("world").destroy("G1")
    host.advance(1)
    assert ([name for name, _ in reached(rig)], len(rig.failures())) == (["a"], 1)


@pytest.mark.parametrize("condition", [{"unit_dead": "A"}, {"group_dead": "Pair"}])
def test_a_death_on_any_peer_counts(rig, condition):
    rig.write_settings({"milestones.entries": [{"name": "Dead", "when": condition}]})
    pair = ", ".join(
        f'{{name="{name}", group="Pair", side="red", kind="ship", position={{x=0, z=0}}}}' for name in "AB"
    )
    with simulate(rig, 1, 2, 3, settings=[f"world.units=[{pair}]"], loss=0.2) as simulation:
        simulation.run_until(5)
        simulation.hosts[2].use("world").destroy("B")
        simulation.run_until(10)
        assert rig.events("milestone_reached") == []
        simulation.hosts[1].use("world").remove("A")
        simulation.run_until(15)
    assert sorted(each.peer for each in rig.seen if each.event == "milestone_reached") == [1, 2, 3]


def test_on_the_hosts_clock_only_a_mod_with_new_state_hears_a_milestone_again(rig):
    count = """
        local function count(key) hp.state[key] = (hp.state[key] or 0) + 1 end
        hp.use("milestones").define({ { name = hp.id, at = 1, run = function() count("ran") end } })
        hp.on("milestone_reached", function() count("heard") end)
    """
    rig.write("mods/kept/mod.toml", "persist = true")
    rig.mod("kept/main.lua", count)
    rig.mod("fresh.lua", count)
    for _ in range(2):
        with rig.open(settings={"milestones.persist": True}) as host:
            host.advance(3)
            assert host.state("kept") == host.state("fresh") == {"ran": 1, "heard": 2}
