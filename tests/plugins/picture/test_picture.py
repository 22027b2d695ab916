from collections import Counter

import pytest

from hardpoint import hookimpl
from support import unit

RADAR = unit("Radar", "blue", detection_range=50_000)


def open_watched(rig, count):
    """Returns the host, and each cycle as a list of (time, names)."""
    cycles = [[]]

    class Watcher:
        def __init__(self, hp):
            self.hp = hp

        @hookimpl
        def watch_picture(self):
            return self

        def slice_read(self, units, seconds):
            cycles[-1].append((self.hp.now(), [each.name for each in units]))

        def cycle_ended(self, gone):
            cycles.append([])

    return rig.open([unit(f"U{index}", "blue") for index in range(count)], plugins={"watcher": Watcher}), cycles


def seen(host, side="blue", *radar):
    return [contact.unit for contact in host.use("picture").contacts(side, *radar)]


@pytest.mark.parametrize(("count", "sizes", "gap"), [(176, [50, 50, 50, 26], 0.5), (500, [50] * 10, 0.3), (0, [0], 2)])
def test_units_are_read_in_even_slices_and_the_cycle_stretches(rig, count, sizes, gap):
    host, cycles = open_watched(rig, count)
    host.advance(2 * gap * len(sizes))
    assert [len(names) for _, names in cycles[2]] == sizes
    assert [time for time, _ in cycles[1] + cycles[2]] == pytest.approx([gap * n for n in range(1, 2 * len(sizes) + 1)])


def test_units_that_come_and_go_mid_cycle_are_neither_skipped_nor_doubled(rig):
    host, cycles = open_watched(rig, 176)
    world = host.use("world")
    host.advance(0.6)
    for name in ("U3", "U4", "U100", "U101"):
        world.destroy(name)
    for name in ("U4", "U101", "New"):
        world.spawn(unit(name, "blue"))
    host.advance(1.4)
    assert set(Counter(name for _, names in cycles[1] for name in names).values()) == {1}
    assert sorted(seen(host)) == sorted(world.names())


def test_the_pace_can_be_changed_while_running(rig):
    host, cycles = open_watched(rig, 100)
    host.advance(2)
    rig.write("mission.custom.toml", "[picture]\nmax_loop_unit = 20\nupdate_time = 0.1\nminimum_frame_update = 0.1")
    host.reload()
    host.advance(0.5)
    assert [(round(time, 2), len(names)) for time, names in cycles[2]] == [
        (time, 20) for time in (2.1, 2.2, 2.3, 2.4, 2.5)
    ]


def test_a_view_has_its_own_side_and_what_its_radars_detect(rig):
    others = [
        unit("Own, far", "blue", z=900_000),
        unit("Clear", z=5000),
        unit("Behind the ridge", x=5000),
        unit("Over the ridge", kind="plane", x=5000, y=3000),
        unit("Under the horizon", kind="ship", z=20_000),
        unit("Over the horizon", kind="plane", z=40_000, y=100),
        unit("Out of range", kind="plane", z=49_900, y=9000),
    ]
    host = rig.open([RADAR, *others], rig.ridge())
    assert seen(host) == ["Radar", "Own, far", "Clear", "Over the ridge", "Over the horizon"]
    assert "Radar" not in seen(host, "red")


def test_one_radars_view_and_what_is_told_of_an_enemy(rig):
    host = rig.open(
        [RADAR, unit("Far radar", "blue", z=9e5, detection_range=9), unit("E", z=50, player="Spy", detection_range=7)]
    )
    assert ("E" in seen(host, "blue", "Radar"), "E" in seen(host, "blue", "Far radar")) == (True, False)
    enemy = host.use("picture").contacts("blue")[-1]
    assert (enemy.symbol, enemy.player, enemy.detection_range) == ("hostile", None, None)


def test_contacts_follow_the_clock_exactly(rig):
    host = rig.open([unit("M", "blue", route=[{"x": 1000, "z": 0, "speed": 10}])])
    places = []
    for _ in range(5):
        places.append(host.use("picture").contacts("blue")[0].position.x)
        host.advance(1)
    assert places == [0, 0, 20, 20, 40]


def test_a_mod_can_veto_a_change_for_as_long_as_it_runs(rig):
    path = rig.mod(
        "a.lua", 'hp.use("picture").veto(function(r) if r.symbol == "friend" then return "not " .. r.unit end end)'
    )
    host = rig.open([RADAR, unit("E", z=50)])
    picture = host.use("picture")
    assert picture.change_symbol({"side": "blue", "unit": "E", "symbol": "friend"}) == "not E"
    assert picture.change_symbol({"side": "blue", "unit": "E", "label": "Bandit"}) is None
    assert [(event.symbol, event.label) for event in rig.events("symbol_changed")] == [("hostile", "Bandit")]
    path.unlink()
    host.reload()
    picture.change_symbol({"side": "blue", "unit": "E", "symbol": "friend"})
    assert [(each.symbol, each.label) for each in (picture.contacts("blue")[1], picture.contacts("red")[0])] == [
        ("friend", "Bandit"),
        ("friend", ""),
    ]
