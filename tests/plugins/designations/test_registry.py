import math
import random

import pytest

from hardpoint import HardpointError
from support import on_start, point, unit

ORIGIN = point(0, 0, 0)


def reasons(rig):
    return [event.reason for event in rig.events("designation_removed")]


def test_nearest_is_by_code_in_three_dimensions(rig):
    registry = rig.open().use("designations")
    registry.publish("high", 1688, point(1, 500, 0))
    registry.publish("level", "1688", point(100, 0, 0))
    registry.publish("other code", 1511, ORIGIN)
    assert registry.nearest("1688", ORIGIN).designator == "level"
    assert registry.nearest(1688, ORIGIN, 100).designator == "level"
    assert registry.nearest(1688, ORIGIN, 99) is None


@pytest.mark.parametrize("others", [0, 40])
def test_nearest_follows_moves_ties_and_staleness_among_few_spots_or_many(rig, others):
    host = rig.open(settings={"designations.timeout": 2, "designations.sweep_interval": 10})
    registry = host.use("designations")
    for number in range(others):
        registry.publish(f"far {number}", 1688, point(1000 + number, 0, 0))
    registry.publish("b", 1688, point(5, 0, 0))
    registry.publish("a", 1688, point(2000, 0, 0))
    assert registry.nearest(1688, ORIGIN).designator == "b"
    registry.publish("a", 1688, point(-5, 0, 0))
    assert registry.nearest(1688, ORIGIN).designator == "a"
    host.advance(1)
    registry.publish("b", 1688, point(3000, 0, 0))
    host.advance(1)
    assert registry.nearest(1688, ORIGIN).position.x == 3000
    host.advance(1)
    assert registry.nearest(1688, ORIGIN) is None


def test_an_entry_without_a_position_exists_but_is_never_nearest(rig):
    registry = rig.open().use("designations")
    registry.publish("d", 1688, ORIGIN)
    registry.publish("d", 1688)
    assert (registry.get("d").position, registry.nearest(1688, ORIGIN), len(registry.all(1688))) == (None, None, 1)


def test_a_stale_entry_is_hidden_before_the_sweep_removes_it(rig):
    host = rig.open(settings={"designations.timeout": 2, "designations.sweep_interval": 10})
    registry = host.use("designations")
    registry.publish("d", 1688, ORIGIN)
    host.advance(1.95)
    assert registry.get("d")
    host.advance(0.05)
    assert (registry.get("d"), registry.all(), registry.nearest(1688, ORIGIN), reasons(rig)) == (None, (), None, [])
    host.advance(8)
    assert reasons(rig) == ["expired"]


def test_only_a_change_is_an_event(rig):
    registry = rig.open().use("designations")
    for code, position in [(1688, ORIGIN), (1688, ORIGIN), (1511, ORIGIN), (1511, point(1, 0, 0))]:
        registry.publish("d", code, position)
    assert [event.change for event in rig.events("designation_published")] == ["new", "code", "moved"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((168,), "four digits"),
        (("16a8",), "four digits"),
        ((1688.5,), "code must be a whole number or text"),
        ((True,), "code must be"),
        ((1688, point(math.nan, 0, 0)), r"position\.x must be a finite number"),
        ((1688, {"x": 1}), "position lacks z"),
    ],
)
def test_bad_input_changes_nothing(rig, args, message):
    registry = rig.open().use("designations")
    with pytest.raises(HardpointError, match=message):
        registry.publish("d", *args)
    assert registry.all() == ()


def test_only_the_owner_may_change_an_entry_and_readers_get_copies(rig):
    rig.mod("a.lua", 'local d = hp.use("designations"); d.publish("d", 1688); d.get("d").code = 1111')
    registry = rig.open().use("designations")
    for attempt in (
        lambda: registry.remove("d"),
        lambda: registry.publish("d", 1511),
        lambda: registry.lase("d", 1511, ORIGIN),
    ):
        with pytest.raises(HardpointError, match="belongs to a"):
            attempt()
    with pytest.raises(AttributeError):
        registry.get("d").code = 1
    assert registry.get("d").code == 1688


def test_a_lase_follows_its_target(rig):
    host = rig.open([unit("T", route=[{"x": 1000, "z": 0, "speed": 10}])])
    host.use("designations").lase("d", 1688, "T")
    host.advance(20)
    assert host.use("designations").get("d").position == host.use("world").unit("T").position


def test_a_held_point_gets_silent_life_signs(rig):
    host = rig.open()
    host.use("designations").lase("d", 1688, {"x": 1, "z": 2})
    host.advance(21)
    assert host.use("designations").get("d").reported_at == 20
    assert len(rig.events("designation_published")) == 1


LASERS = {
    "a.lua": 'hp.use("designations").lase("Hawk", 1688, "T")',
    "a.py": on_start('hp.use("designations").lase("Hawk", 1688, "T")'),
}


@pytest.mark.parametrize("mod", LASERS)
@pytest.mark.parametrize(
    ("call", "args", "reason"),
    [
        ("destroy", ["T"], "target_dead"),
        ("destroy", ["Hawk"], "designator_dead"),
        ("move", ["T", {"x": 500, "z": 10_001}], "out_of_range"),
        ("move", ["T", {"x": 3000, "z": 0}], "out_of_los"),
    ],
)
def test_a_lase_ends_with_one_event_that_gives_the_reason(rig, mod, call, args, reason):
    rig.mod(mod, LASERS[mod])
    host = rig.open([unit("Hawk", "blue", "helicopter", y=100), unit("T", x=500)], rig.ridge())
    getattr(host.use("world"), call)(*args)
    host.step(0.05)
    assert host.use("designations").nearest(1688, ORIGIN) is None
    host.advance(10)
    assert reasons(rig) == [reason]


def test_a_lase_on_a_misspelt_unit_says_so(rig):
    assert rig.open([unit("Tank")]).use("designations").lase("d", 1688, "Tnak") is False
    assert reasons(rig) == ["target_dead"]
    assert "Did you mean 'Tank'?" in rig.warnings()[0]


def test_automatic_codes_are_unique_diallable_and_run_out_clearly(rig):
    registry = rig.open().use("designations")
    registry.publish("d", 1111)
    codes = [registry.next_code() for _ in range(383)]
    assert len({1111, *codes}) == 384
    assert all(1111 <= code <= 1688 and not set(str(code)) & set("09") for code in codes)
    with pytest.raises(HardpointError, match="all 384 laser codes"):
        registry.next_code()
    assert registry.release_code(1234)
    assert registry.next_code() == 1234


@pytest.mark.parametrize("seed", range(12))
def test_the_registry_agrees_with_a_brute_force_model(rig, seed):
    host, dice, model, ticks = rig.open(), random.Random(seed), {}, 0
    registry = host.use("designations")
    # A coarse grid makes ties, and a far origin makes rounding matter.
    origin, spacing = dice.choice([0, 7e5, 9e8]), dice.choice([1, 0.001, 1000])

    def somewhere():
        return tuple(origin + spacing * dice.randint(-3, 3) for _ in "xyz")

    for _ in range(1500):
        name, code, roll = f"d{dice.randrange(40)}", dice.choice([1111, 1112]), dice.random()
        if roll < 0.5:
            position = somewhere() if roll > 0.05 else None
            registry.publish(name, code, position and point(*position))
            model[name] = (code, position, ticks)
        elif roll < 0.6:
            assert registry.remove(name) == (model.pop(name, None) is not None)
        elif roll < 0.65:
            ticks += (passed := dice.randrange(40))
            host.advance(passed / 20)
            model = {name: entry for name, entry in model.items() if ticks - entry[2] < 100}
        else:
            seeker, reach = somewhere(), dice.choice([None, 3.5 * spacing])
            ranked = sorted((math.dist(at, seeker), name) for name, (on, at, _) in model.items() if on == code and at)
            expected = next((name for distance, name in ranked if reach is None or distance <= reach), None)
            found = registry.nearest(code, point(*seeker), reach)
            assert (found and found.designator) == expected
            assert [entry.designator for entry in registry.all()] == sorted(model)


def test_a_dead_unit_cannot_lase(rig):
    host = rig.open([unit("Hawk"), unit("T")])
    host.use("world").destroy("Hawk")
    assert (host.use("designations").lase("Hawk", 1688, "T"), reasons(rig)) == (False, ["designator_dead"])
