"""Lua keeps some of what it reads about units, which must never differ from what Python sees."""

import contextlib
import random

import msgspec
import numpy as np
import pytest

from hardpoint import HardpointError, convert, hookimpl
from hardpoint_plugins.world import Position, Scenario, Source, Unit, UnitSpec, facts
from support import on_start, unit

NAMES = [*"ABCEHN", "Jet"]
UNITS = [
    unit("A", route=[{"x": 2500, "z": 40, "speed": 90}], player="Ann", attributes=["Tanks", "Armour"]),
    unit("B", x=1900, route=[{"x": 2100, "z": 9}, {"x": 1900, "z": 0}], loop=True),
    unit("C", "blue", "plane", x=500, route=[{"x": -900, "y": 300, "z": 0}, {"x": 900, "y": 0, "z": 0}], loop=True),
    unit("E", "blue", "helicopter", seat=True),
    unit("H", kind="static", follows="A", offset={"x": 30, "z": 0}),
]
READER = """
local world = hp.use("world")
local function spoil(unit)
  unit.position.x, unit.velocity.x, unit.attributes[1], unit.life = -1, -1, "spoilt", -1
end
hp.provide("reader", {
  units = function(by) for _, each in ipairs(world.units(by)) do spoil(each) end return world.units(by) end,
  unit = function(name) return world.unit(name) end,
  each = function(names) local all = {} for n, name in ipairs(names) do all[n] = world.unit(name) end return all end,
  around = function(call, name, ...) world.unit(name) world[call](name, ...) return world.unit(name) end,
})
local last
hp.every(0.05, function() last = world.unit("B") end)
hp.provide("timed", { last = function() return last end })
"""


class Game(Source):
    scenario = Scenario((convert(unit("Jet", "blue", "plane"), UnitSpec, "Jet"),))

    def __init__(self):
        self.news = []

    def plugins(self):
        game = self

        class Plugin:
            @hookimpl
            def open_world_source(self, source):
                return game

        return {"g": Plugin}

    def advance(self, tell):
        while self.news:
            tell(self.news.pop(0))


def as_unit(table):
    return table and msgspec.convert({"player": None, **table}, Unit)


def write_reader(rig, version, source=READER):
    rig.write("mods/m/mod.toml", f'lua = "{version}"\n')
    rig.mod("m/main.lua", source)


def any_call(dice):
    name, place = dice.choice(NAMES), {"x": dice.uniform(1800, 2200), "y": dice.choice([None, 1500]), "z": 5}
    spec = {"name": name, "side": "red", "kind": dice.choice(["plane", "ship"]), "position": place}
    return dice.choice([
        ("spawn", spec), ("spawn", spec | {"route": [{"x": 0, "z": 0}]}), ("move", name, place),
        ("route", name, [place]), ("route", name, []), ("steer", name, place, {"x": 9, "y": 1, "z": 2}, 45),
        ("damage", name, 0.4), ("destroy", name), ("remove", name), ("set_emission", name, dice.random() < 0.5),
        ("join", dice.choice(["Ann", "Bob"]), name), ("leave", dice.choice(["Ann", "Bob"])),
        ("set_side", dice.choice(["Ann", "Bob"]), dice.choice(["red", "blue"])), ("heal", name),
    ])  # fmt: skip


def any_fact(dice, now):
    at, going = Position(dice.uniform(0, 99), dice.uniform(0, 900), 0.0), Position(dice.uniform(0, 200), 1.0, 0.0)
    return dice.choice([
        facts.Moved(unit="Jet", position=at, velocity=going, heading=10.0, at=now, coast=1.0),
        facts.TookOff(unit="Jet"), facts.Landed(unit="Jet"), facts.Halted(),
        facts.Seated(unit="Jet", player=dice.choice(["Cy", None])),
    ])  # fmt: skip


@pytest.mark.parametrize("seed", range(24))
def test_lua_and_python_see_the_same_units_at_every_moment(rig, seed):
    dice, game = random.Random(seed), Game()
    write_reader(rig, ["5.1", "5.4"][seed % 2])
    host = rig.open(UNITS, {"world.source": "test://", **(rig.ridge() if seed % 4 < 2 else {})}, plugins=game.plugins())
    world, reader = host.use("world"), host.use("reader")
    for step in range(150):
        (call, *args), chance = any_call(dice), dice.random()
        if chance < 0.3:
            game.news.append(any_fact(dice, host.now()))
            host.step(dice.choice([0.05, 0.25]))
            assert as_unit(host.use("timed").last()) == world.unit("B")
        elif chance < 0.35:
            body = f"hp.use('world').{call}(*{args})\nhp.use('reader').units()\nraise ValueError({step})"
            rig.save("bad.py", on_start(body))
        elif call in ("spawn", "join", "leave", "set_side") or chance < 0.6:
            with contextlib.suppress(HardpointError):
                getattr(world, call)(*args)
        elif world.unit(args[0]):
            assert as_unit(reader.around(call, *args)) == world.unit(args[0])
        for name in dice.sample(NAMES, dice.randint(0, 3)):
            assert as_unit(reader.unit(name)) == world.unit(name)
        if dice.random() < 0.6:
            assert tuple(map(as_unit, reader.units())) == world.units()
    assert {each.mod for each in rig.failures()} <= {"bad"}


def test_a_dcs_script_gets_each_point_as_it_is_now_and_the_last_of_a_dead_unit(rig):
    rig.write("mods/m/mod.toml", 'api = "dcs"\n')
    source = """
    local tank, world = Unit.getByName("A"), hp.use("world")
    hp.provide("script", {
      point = function() tank:getPoint().x = -1 return tank:getPoint() end,
      kill = function() tank:getPoint() world.destroy("A") return tank:getPoint() end,
    })
    """
    rig.mod("m/main.lua", source)
    host = rig.open(UNITS, rig.ridge())
    world, script = host.use("world"), host.use("script")
    for x in (1950, 2000, 2050):
        world.move("A", {"x": x, "z": 5})
        for _ in range(3):
            assert Position(**script.point()) == world.unit("A").position
            host.step(0.25)
    last = world.unit("A").position
    assert Position(**script.kill()) == last


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("world.unit(5)", "world.unit: name"),
        ("world.unit()", "name"),
        ('world.unit("A", 1)', "2 argument"),
        ('world:unit("A")', "with a dot"),
        ("world:units()", "with a dot"),
        ('world.units({ side = "rde" })', "world.units: filter"),
        ("world.units(false)", "world.units: filter"),
        ('world.units({ sid = "red" })', "side"),
        ('world.units({ zone = "Nowhere" })', "no zone 'Nowhere'"),
        ("world.units({ radius = 5 })", "needs a `near`"),
    ],
)
def test_a_bad_argument_is_an_error_at_the_mods_line(rig, call, words):
    rig.mod("m.lua", f'local world = hp.use("world")\nworld.units()\n{call}')
    rig.open(UNITS)
    assert (rig.failure().line, words in rig.failure().message) == (3, True), rig.failure()


def test_the_copy_does_not_count_against_the_mods_memory(rig):
    source = """
    local world = hp.use("world")
    for _ = 1, 2 do
      for n = 1, 4000 do assert(world.unit("U" .. n).position.x == n and world.unit("U" .. n).position.x == n) end
      world.height(0, 0)
    end
    """
    rig.mod("m.lua", source)
    rig.open([unit(f"U{n}", x=n) for n in range(1, 4001)], {"host.mod_limits.m.memory_mib": 1})
    assert (rig.failures(), rig.status()) == ([], {"m": "running"})


def test_units_that_have_gone_are_let_go(rig):
    write_reader(rig, "5.1")
    host = rig.open(UNITS)
    world, reader, sizes = host.use("world"), host.use("reader"), []
    for n in range(5000):
        world.spawn(unit(f"U{n}"))
        assert all(reader.unit(f"U{n}") for _ in range(1 + n // 2500))
        world.remove(f"U{n}")
        sizes.append(host.mods()[0].memory_bytes)
    assert min(sizes[-1000:]) < 2**20  # the least, since each size counts garbage too


@pytest.mark.parametrize("version", ["5.1", "5.4"])
def test_a_filter_gives_the_same_units_as_in_python_while_they_come_go_and_change(rig, version):
    write_reader(rig, version)
    route = [{"x": 2500, "z": 40}]
    units = [unit(f"U{n}", ["red", "blue"][n % 2], x=n, route=route, group=f"G{n % 3}") for n in range(50)]
    corners = [{"x": 10, "z": -5}, {"x": 60, "z": -5}, {"x": 10, "z": 5}]
    zones = [{"name": "Round", "x": 30, "z": 0, "radius": 15}, {"name": "Wedge", "corners": corners}]
    host = rig.open(units, rig.ridge() | {"world.zones": zones})
    world, reader, near = host.use("world"), host.use("reader"), {"near": {"x": 40, "z": 0}}
    filters = [None, {}, {"side": "red"}, {"side": "blue", "attribute": "Vehicles"}, {"kind": "ship"}, {"group": "G1"}]
    filters += [near | {"side": "red"}, near | {"radius": 9}, {"zone": "Round"}, near | {"zone": "Wedge"}]
    for step in range(12):
        for by in filters:
            assert tuple(map(as_unit, reader.units(by))) == world.units(by)
        assert tuple(map(as_unit, reader.each(world.names()))) == world.units()
        if step % 4 == 1:
            world.remove(f"U{step}")
            world.spawn(unit(f"U{step}", "red", "ship"))
        for name in world.names()[: 50 if step % 4 == 2 else 3]:
            world.damage(name, 0.01)
        host.step(0.25)


def test_units_at_the_same_distance_come_in_order_of_name(rig):
    write_reader(rig, "5.1")
    host = rig.open([unit("C", x=5), unit("Far", x=-6), unit("A", z=5), unit("Near", x=1), unit("B", x=-5)])
    found = host.use("reader").units({"near": {"x": 0, "z": 0}, "radius": 5})
    assert [each["name"] for each in found] == ["Near", "A", "B", "C"]


def test_no_units_is_still_a_list(rig):
    write_reader(rig, "5.1")
    assert rig.open(UNITS).use("reader").units({"group": "Nobody"}) == []


def test_any_name_is_read_again_with_the_rest(rig):
    write_reader(rig, "5.1")
    names = ["A", "B", "C", "D", "A\nB", "Ä\0", "B\nGone"]
    host = rig.open([unit(name, x=n, route=[{"x": 900, "z": 0}]) for n, name in enumerate(names)])
    for _ in range(3):
        assert tuple(map(as_unit, host.use("reader").each(names))) == host.use("world").units()
        host.step(0.05)


@pytest.mark.parametrize("number", [float, np.float32, np.float64, np.int64])
def test_a_first_report_is_read_whatever_its_numbers_are(rig, number):
    game = Game()
    write_reader(rig, "5.4")
    host = rig.open(settings={"world.source": "test://"}, plugins=game.plugins())
    assert host.use("reader").unit("Jet")["in_air"] is False
    at, going = Position(*map(number, (1, 900, 3))), Position(*map(number, (200, 0, 0)))
    game.news.append(facts.Moved(unit="Jet", position=at, velocity=going, heading=number(10), at=0.05, coast=1.0))
    host.step(0.05)
    jet = host.use("reader").unit("Jet")
    assert (jet["in_air"], jet["position"], jet["heading"]) == (True, {"x": 1, "y": 900, "z": 3}, 10)


def test_a_dcs_script_learns_from_an_aircrafts_first_report_that_it_flies(rig):
    game = Game()
    rig.write("mods/m/mod.toml", 'api = "dcs"\n')
    rig.mod("m/main.lua", 'hp.provide("script", { in_air = function() return Unit.getByName("Jet"):inAir() end })')
    host = rig.open(settings={"world.source": "test://"}, plugins=game.plugins())
    assert host.use("script").in_air() is False
    at, going = Position(0.0, 900.0, 0.0), Position(200.0, 0.0, 0.0)
    game.news.append(facts.Moved(unit="Jet", position=at, velocity=going, heading=0.0, at=0.05, coast=1.0))
    host.step(0.05)
    assert host.use("script").in_air() is True


def test_reads_stay_true_while_old_statuses_are_dropped(rig):
    write_reader(rig, "5.1")
    host = rig.open([unit(f"U{n}", x=n, route=[{"x": 900, "z": 0}]) for n in range(70)])
    world, reader = host.use("world"), host.use("reader")
    for step in range(18):
        for name in world.names():
            world.damage(name, 0.01)
        host.step(0.05)
        assert tuple(map(as_unit, reader.each(world.names()) if step < 9 else reader.units())) == world.units()
