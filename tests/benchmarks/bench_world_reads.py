from functools import partial
from statistics import fmean

import msgspec
from bench_frames import moving_units
from lupa import lua51
from measure import ROUNDS, at_most, quiet_host, timed

PASSES = """
local world = hp.use("world")
local names, handles = world.names(), {}
for index, name in ipairs(names) do handles[index] = Unit.getByName(name) end
hp.provide("passes", {
  units = function() assert(#world.units() == 2000) end,
  unit = function() local last for n = 1, 2000 do last = world.unit(names[n]) end assert(last) end,
  point = function() local last for n = 1, 2000 do last = handles[n]:getPoint() end assert(last) end,
})
"""


def bench_world_reads(rig):
    rig.write("mods/m/mod.toml", 'api = "dcs"\n')
    rig.mod("m/main.lua", PASSES)
    host = quiet_host(rig, {"world.units": moving_units(2000)})
    passes = host.use("passes")
    units = msgspec.json.decode(msgspec.json.encode(host.use("world").units()))

    def after_a_frame(read):
        host.step(0.05)
        return timed(read)

    reads = (passes.units, passes.unit, passes.point, partial(lua51.LuaRuntime().table_from, units, recursive=True))
    # Means of ten, so that each pays for its own garbage.
    rounds = [[fmean(after_a_frame(read) for _ in range(10)) for read in reads] for _ in range(ROUNDS + 1)]
    *ours, bare = zip(*rounds[1:], strict=True)
    calls = [("`world.units()`", 0.5), ("`world.unit(name)` for each", 1), ("DCS `Unit:getPoint()` for each", 0.3)]
    for (call, target), samples in zip(calls, ours, strict=True):
        work = f"one pass over 2,000 moving units from Lua, guards on: {call}"
        yield at_most(work, samples, "bare lupa's recursive `table_from`", bare, target)
