import math
import random
from functools import partial

import numpy as np
from lupa import lua51
from measure import at_most, faster, percentile, quiet_host, side_by_side, timed, under

from hardpoint_plugins.world.terrain.relief import Relief
from hardpoint_plugins.world.terrain.srtm import read_tiles
from support import corpus, unit

MARCH = """
local heights, columns, row_metres, column_metres, rays = ...
local floor, sqrt, ceil, min = math.floor, math.sqrt, math.ceil, math.min

local function height(x, z)
  local u, v = x / row_metres, z / column_metres
  local row, column = floor(u), floor(v)
  local north, east, index = u - row, v - column, row * columns + column + 1
  local near = heights[index] * (1 - east) + heights[index + 1] * east
  local far = heights[index + columns] * (1 - east) + heights[index + columns + 1] * east
  return near + (far - near) * north
end

local function visible(ax, ay, az, bx, by, bz)
  local steps = ceil(sqrt((bx - ax) ^ 2 + (bz - az) ^ 2) / (min(row_metres, column_metres) / 2))
  for step = 0, steps do
    local t = step / steps
    if ay + (by - ay) * t < height(ax + (bx - ax) * t, az + (bz - az) * t) then return false end
  end
  return true
end

return function()
  local clear = 0
  for i = 1, #rays, 6 do
    if visible(rays[i], rays[i + 1], rays[i + 2], rays[i + 3], rays[i + 4], rays[i + 5]) then clear = clear + 1 end
  end
  return clear
end
"""


def bench_rays(rig):
    grid = read_tiles([corpus("dem/N44W072.hgt")]).as_grid()
    terrain, dice, lua = Relief(grid), random.Random(1), lua51.LuaRuntime()
    heights = lua.table_from(grid.heights.ravel().tolist())

    def ray(length, near_heights, far_heights):
        while True:
            x, z, bearing = dice.uniform(0, 111_000), dice.uniform(0, 79_000), dice.uniform(0, math.tau)
            far_x, far_z = x + length * math.cos(bearing), z + length * math.sin(bearing)
            if 0 < far_x < 111_000 and 0 < far_z < 79_000:
                y, far_y = terrain.height(x, z), terrain.height(far_x, far_z)
                return x, y + dice.uniform(*near_heights), z, far_x, far_y + dice.uniform(*far_heights), far_z

    for name, target, shape in [
        ("a 5 km recon ray, from 230-680 m above ground to 180 m", 80, (5000, (230, 680), (180, 180))),
        ("a 40 km radar ray, from 20 m above ground to 100-8,000 m", None, (40_000, (20, 20), (100, 8000))),
    ]:
        rays = np.array([ray(*shape) for _ in range(2000)])
        march = lua.execute(
            MARCH, heights, 1201, grid.row_metres, grid.column_metres, lua.table_from(rays.ravel().tolist())
        )
        assert abs(march() - sum(terrain.visible_all(rays))) < 40
        ours, theirs = side_by_side(lambda: terrain.visible_all(rays), march, repeats=1, per=len(rays), rounds=7)  # noqa: B023
        yield faster(f"{name}, in a batch", ours, "a half-cell march in Lua 5.1", theirs, target)


def scouts_among(rig, enemies, players):
    scouts = [
        unit(f"P{i}", "blue", "helicopter", x, z, 600, player=f"P{i}", above_ground=True)
        for i, (x, z) in enumerate(players)
    ]
    host = quiet_host(rig, {"world.units": enemies + scouts, "world.terrain": {"hills": 400}})
    for scout in scouts:
        host.use("recon").toggle_layer(scout["name"], "ground_vehicles")
    return host, [scout["name"] for scout in scouts]


def bench_recon_frames(rig):
    dice = random.Random(1)

    def somewhere():
        return dice.uniform(-45_000, 45_000), dice.uniform(-45_000, 45_000)

    enemies = [
        unit(f"U{i}", x=x, z=z, route=[dict(zip("xz", somewhere(), strict=True))])
        for i in range(5000)
        for x, z in [somewhere()]
    ]
    host, players = scouts_among(rig, enemies, [somewhere() for _ in range(50)])
    idle = [timed(host.step, 0.05) for _ in range(1000)]
    for player in players:
        host.use("recon").start(player)
    refreshes = []
    host.on("recon_scan_refresh", lambda event: refreshes.append(len(event.moved_targets)))
    frames = [timed(host.step, 0.05) for _ in range(4200)]
    work = f"a frame with 50 players scanning among 5,000 moving units ({len(refreshes) / 50:.0f} refreshes each in 210 s, of {sum(refreshes) / len(refreshes):.0f} moved targets)"
    yield under(work, frames, 0.001, 0.99, f"no recon: 99% within {percentile(idle, 0.99) * 1e6:.0f} µs")


def bench_recon_scan(rig):
    dice, scans, hosts = random.Random(1), [], []
    inside = [unit(f"I{i}", x=dice.uniform(-3000, 3000), z=dice.uniform(-3000, 3000)) for i in range(50)]
    for count in (50_000, 5000):
        spots = [(dice.uniform(-45_000, 45_000), dice.uniform(-45_000, 45_000)) for _ in range(count)]
        outside = [unit(f"U{i}", x=x, z=z) for i, (x, z) in enumerate(spots) if math.hypot(x, z) > 5000]
        hosts.append(scouts_among(rig, inside + outside, [(0, 0)])[0])
        scans.append(partial(hosts[-1].use("recon").start, "P0"))
    many, few = side_by_side(*scans, repeats=3, rounds=60)
    hosts[0].close()
    yield at_most("a scan of 50 targets, with 50,000 units outside its radius", many, "with 5,000", few, 1.1)
