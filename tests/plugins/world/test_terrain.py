import subprocess
import sys
import zipfile

import numpy as np
import pytest

from hardpoint import Host, MissionError
from hardpoint_plugins.world.terrain.grid import Grid
from hardpoint_plugins.world.terrain.relief import Relief
from hardpoint_plugins.world.terrain.srtm import read_tiles
from support import corpus, point, unit


def tile(height=0, side=1201):
    return np.full((side, side), height, dtype=">i2")


def lowest_clearance(grid, rays, samples):
    """The slow reference: bilinear ground under evenly spaced points."""
    heights, lowest = grid.heights, []
    for chunk in np.array_split(rays, max(1, len(rays) * samples // 200_000)):
        along = np.linspace(0, 1, samples)
        x, y, z = (chunk[:, [axis]] + (chunk[:, [axis + 3]] - chunk[:, [axis]]) * along for axis in range(3))
        u, v = (x - grid.south) / grid.row_metres, (z - grid.west) / grid.column_metres
        on_grid = (u >= 0) & (u <= len(heights) - 1) & (v >= 0) & (v <= heights.shape[1] - 1)
        i, j = np.clip(u.astype(int), 0, len(heights) - 2), np.clip(v.astype(int), 0, heights.shape[1] - 2)
        u, v = u - i, v - j
        ground = (heights[i, j] * (1 - v) + heights[i, j + 1] * v) * (1 - u) + (
            heights[i + 1, j] * (1 - v) + heights[i + 1, j + 1] * v
        ) * u
        lowest.append((y - ground * on_grid).min(axis=1))
    return np.concatenate(lowest)


def assert_agrees(grid, rays, samples, fine_samples, margin):
    terrain = Relief(grid)
    clear = np.array(terrain.visible_all(rays))
    assert (clear == terrain.visible_all(rays[:, [3, 4, 5, 0, 1, 2]])).all()
    assert [terrain.visible(*ray) for ray in rays[:500]] == clear[:500].tolist()
    assert 0.2 < clear.mean() < 0.8
    clearance = lowest_clearance(grid, rays, samples)
    # A coarse pass that finds ground proves a line blocked. The rest of the close calls get the fine pass.
    close = (clearance > -margin) & ((clearance < 20) | ~clear)
    clearance[close] = lowest_clearance(grid, rays[close], fine_samples)
    decided = np.abs(clearance) > margin
    assert decided.mean() > 0.95
    assert (clear[decided] == (clearance[decided] > 0)).all()


def test_100_000_rays_over_real_mountains_agree_with_a_slow_reference():
    grid, dice, count = read_tiles([corpus("dem/N44W072.hgt")]).as_grid(), np.random.default_rng(1), 100_000
    terrain = Relief(grid)
    a = dice.uniform((0, 0), (111_000, 79_000), (count, 2))
    bearing, length = dice.uniform(0, 2 * np.pi, count), dice.choice([2000, 5000, 5000, 20_000], count)
    b = np.clip(a + np.column_stack([np.cos(bearing), np.sin(bearing)]) * length[:, None], 0, (111_000, 79_000))
    ay, by = (terrain.heights(end) + dice.exponential(100, count) + 2 for end in (a, b))
    assert_agrees(grid, np.column_stack([a[:, 0], ay, a[:, 1], b[:, 0], by, b[:, 1]]), 600, 10_000, margin=1)


def test_rays_along_grid_lines_and_off_the_edges_agree_too():
    dice = np.random.default_rng(2)
    grid = Grid(dice.uniform(-20, 100, (13, 22)).astype(np.float32), -100, 50, 30, 20)
    rays = dice.uniform((-200, -10, 0) * 2, (360, 160, 520) * 2, (4000, 6))
    rays[:1000, [0, 3]] = -100 + 30 * dice.integers(1, 12, (1000, 1))
    rays[500:1500, [2, 5]] = 50 + 20 * dice.integers(1, 21, (1000, 1))
    assert_agrees(grid, rays, 300, 20_000, margin=0.5)


def test_a_real_tile_has_its_top_in_the_right_place(rig):
    world = rig.open(settings={"world.terrain": str(corpus("dem/N44W072.hgt"))}).use("world")
    assert world.height((1200 - 875) * 92.602, 836 * 66.275) == pytest.approx(1908, abs=2)
    assert world.height(-1, 0) == 0


def test_a_ridge_one_cell_wide_blocks_sight_both_ways(rig):
    world = rig.open(settings=rig.ridge(100)).use("world")
    near, far, high = point(0, 99, 500), point(60_000, 99, 9000), point(60_000, 200, 9000)
    assert (world.visible(near, far), world.visible(far, near), world.visible(near, high)) == (False, False, True)
    assert world.visible_from(near, [far, high, {"x": 1000, "z": 0}]) == (False, True, True)
    assert world.heights([{"x": 0, "z": 0}, {"x": 2027.2, "z": 5}]) == (0, pytest.approx(100, abs=0.5))


def test_hills_follow_their_seed_and_vehicles_follow_the_hills(rig):
    def profile(seed):
        settings = {"world.terrain": {"hills": 400, "seed": seed, "size": 10_000}}
        with rig.open([unit("T", route=[{"x": 4000, "z": 0, "speed": 100}])], settings) as host:
            host.advance(17)
            world = host.use("world")
            assert world.unit("T").position.y == world.height(1700, 0) > 0
            return world.heights([{"x": x, "z": z} for x in range(-5000, 5000, 100) for z in range(-5000, 5000, 100)])

    assert profile(7) == profile(7) != profile(8)
    assert max(profile(7)) == 400


def test_zipped_tiles_join_up_and_voids_are_filled(rig):
    west, east = tile(100), tile(300)
    west[500:700, 500:700] = west[0] = west[:, 0] = -32768
    rig.write("s01w001.hgt", west.tobytes())
    with zipfile.ZipFile(rig.folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("S01E000.hgt", east.tobytes())
    world = rig.open(settings={"world.terrain": ["s01w001.hgt", "download.zip"]}).use("world")
    assert [round(world.height(x, z)) for x, z in [(55_000, 55_000), (110_550, 1), (55_000, 160_000)]] == [
        100,
        100,
        300,
    ]


def test_a_fine_tile_covers_the_same_ground(rig):
    rig.write("N60E010.hgt", tile(50, 3601).tobytes())
    world = rig.open(settings={"world.terrain": "N60E010.hgt"}).use("world")
    assert [round(world.height(111_000, z)) for z in (54_900, 55_100)] == [50, 0]


def test_a_tile_lies_where_a_dcs_map_puts_it(rig):
    heights = tile(10)
    heights[1040:1050, 314:324] = 900  # around 45.1295 N, 34.2655 E, the Caucasus map's origin
    rig.write("N45E034.hgt", heights.tobytes())
    with zipfile.ZipFile(rig.folder / "m.miz", "w") as archive:
        archive.writestr("mission", 'mission = { theatre = "Caucasus", coalition = {} }')
    with Host.open(rig.folder / "m.miz", settings={"world.terrain": "N45E034.hgt"}, watch=False) as host:
        assert [round(host.use("world").height(x, 0)) for x in (0, 1000, -20_000)] == [900, 10, 0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("N44W072.hgt", b"\0" * 1000, r"N44W072.hgt: has 1,000 bytes, but a tile has 2,884,802 \(1201 square\) or"),
        ("alps.hgt", tile().tobytes(), "alps.hgt: is not named for its south-west corner.*N44W072.hgt"),
        ("N44W072.hgt.zip", b"PK\x03\x04 cut", "cannot be read"),
    ],
    ids=["truncated", "misnamed", "damaged zip"],
)
def test_a_bad_tile_is_named_with_the_valid_forms(rig, name, content, message):
    rig.write(name, content)
    with pytest.raises(MissionError, match=message):
        rig.open(settings={"world.terrain": name})


def test_a_missing_tile_suggests_one_that_is_there(rig):
    rig.ridge()
    with pytest.raises(MissionError, match=r"Did you mean 'N00E000\.hgt'"):
        rig.open(settings={"world.terrain": "N00E001.hgt"})


def test_a_flat_world_never_imports_numba(rig):
    script = "import sys, hardpoint; h = hardpoint.Host.open(sys.argv[1]); h.use('world').height(0, 0); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, rig.folder], text=True) == "False\n"


def test_nothing_is_compiled_once_the_host_is_open(rig):
    from numba.core import event

    world = rig.open(settings=rig.ridge()).use("world")
    with event.install_recorder("numba:compile") as compiled:
        world.height(1, 2), world.heights([point(1, 2, 3)]), world.visible_from(point(0, 0, 0), [point(9, 9, 9)])
        world.visible(point(0, 0, 0), point(9, 9, 9))
    assert compiled.buffer == []


def test_near_finds_exactly_the_units_in_range_as_they_move(rig):
    dice = np.random.default_rng(3)
    spots = dice.uniform(-6000, 6000, (300, 4)).tolist()
    units = [
        unit(f"U{i}", x=x, z=z, route=[{"x": a, "z": b, "speed": 150}, {"x": x, "z": z}], loop=True)
        for i, (x, z, a, b) in enumerate(spots)
    ]
    host = rig.open(units)
    world = host.use("world")
    for x, z, radius in dice.uniform((-5000, -5000, 0), (5000, 5000, 4000), (40, 3)).tolist():
        host.advance(3.35)
        centre = world.locate({"x": x, "z": z})
        expected = {each.name for each in world.units() if each.position.distance_to(centre) <= radius}
        assert {each.name for each in world.units({"near": centre, "radius": radius})} == expected
