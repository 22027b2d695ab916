import random
from functools import partial

from bench_frames import moving_units
from lupa import lua51
from measure import at_most, quiet_host, side_by_side

from hardpoint import hookimpl
from hardpoint_plugins.console.feeds.overlays import OverlayFeed
from support import Rig

LOOP = """
local units, zones = ...
local inside = {}
return function()
  for _, zone in ipairs(zones) do
    inside[zone] = inside[zone] or {}
    local was, x, z, limit = inside[zone], zone.x, zone.z, zone.radius ^ 2
    for index, unit in ipairs(units) do
      local now = (unit.position.x - x) ^ 2 + (unit.position.z - z) ^ 2 <= limit or nil
      if now ~= was[index] then was[index] = now end
    end
  end
end
"""


def bench_zone_events(rig):
    dice, units = random.Random(2), moving_units(2000)
    zones = [
        {
            "name": f"Z{n}",
            "x": dice.uniform(-45e3, 45e3),
            "z": dice.uniform(-45e3, 45e3),
            "radius": dice.uniform(500, 5000),
        }
        for n in range(100)
    ]
    unheard, bare = Rig(rig.folder / "unheard"), Rig(rig.folder / "bare")
    rig.mod("m.lua", 'hp.on("zone_entered", function() end) hp.on("zone_left", function() end)')
    hosts = [
        quiet_host(each, {"world.units": units, "world.zones": its})
        for each, its in [(rig, zones), (unheard, zones), (bare, [])]
    ]
    lua = lua51.LuaRuntime()
    loop = lua.execute(LOOP, lua.table_from(units, recursive=True), lua.table_from(zones, recursive=True))
    heard, silent, none, looped = side_by_side(*(partial(host.step, 0.05) for host in hosts), loop, repeats=20)
    yield at_most(
        "a frame with events for 100 zones and 2,000 moving units",
        heard,
        "a Lua loop over them, in bare lupa",
        looped,
        0.05,
    )
    yield at_most("the same frame when no one listens", silent, "with no zones", none, 1.1)
    for host in hosts[1:]:
        host.close()


def bench_zone_survey(rig):
    units, feeds = moving_units(1000), []

    class Surveyor:
        def __init__(self, hp):
            self.hp = hp

        @hookimpl
        def join_world(self, world):
            feeds.append(OverlayFeed(self.hp, world))

    for kind, zones in {
        "fixed zones": [{"name": f"Z{n}", "x": n, "z": n, "radius": 500} for n in range(1000)],
        "zones that follow units": [{"name": each["name"], "follows": each["name"], "radius": 500} for each in units],
    }.items():
        with quiet_host(rig, {"world.units": units, "world.zones": zones}, plugins={"surveyor": Surveyor}) as host:
            survey, read = side_by_side(partial(feeds[-1]._survey, 0), host.use("world").zones, repeats=5)
        yield at_most(f"the console's read of 1,000 {kind}", survey, "`world.zones`", read)
