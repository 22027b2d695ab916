"""The processor time of one pass over 2,000 moving units from Lua, for each way of reading them."""

import gc
import json
import random
from pathlib import Path
from time import thread_time

from hardpoint import Host, convert, hookimpl
from hardpoint_plugins.world import Position, Scenario, UnitSpec

WARMING, PASSES = 4, 8
READER = """
local hp = require("hardpoint")
local world = hp.use("world")
local names = world.names()
local function all(filter)
  return function() assert(#world.units(filter) == 2000) end
end
hp.provide("reader", {
  near = all({ near = { x = 0, z = 0 }, radius = 100000 }),
  zone = all({ zone = "Everywhere" }),
  polygon = all({ zone = "Square" }),
  group = all({ group = "Everyone" }),
  units = all(),
  unit = function() for n = 1, 2000 do assert(world.unit(names[n])) end end,
  turns = function() for n = 1, 2000 do assert(world.unit(names[n]) and world.height(0, 0)) end end,
})
"""
SCRIPT = """
local hp = require("hardpoint")
local handles = {}
for index, name in ipairs(hp.use("world").names()) do handles[index] = Unit.getByName(name) end
hp.provide("script", { point = function() for n = 1, 2000 do assert(handles[n]:getPoint()) end end })
"""
dice = random.Random(1)


def somewhere():
    return {"x": dice.uniform(-45_000, 45_000), "z": dice.uniform(-45_000, 45_000)}


UNITS = [
    {"name": f"U{n}", "side": "red", "kind": "vehicle", "group": "Everyone", "position": somewhere()}
    for n in range(2000)
]
DRIVING = [each | {"route": [somewhere(), somewhere()], "loop": True} for each in UNITS]
CORNERS = [{"x": 50_000 * x, "z": 50_000 * z} for x, z in [(-1, -1), (-1, 1), (1, 1), (1, -1)]]
ZONES = [{"name": "Everywhere", "x": 0, "z": 0, "radius": 100_000}, {"name": "Square", "corners": CORNERS}]


class Game:
    """It reports every unit on every tick."""

    scenario = Scenario(tuple(convert(each, UnitSpec, "unit") for each in UNITS))
    now = 0.0

    @hookimpl
    def open_world_source(self, source):
        return self

    def advance(self, mirror):
        self.now += 0.05
        for spec in self.scenario.units:
            at = Position(spec.position.x + 10 * self.now, 0.0, spec.position.z)
            mirror.move(spec.name, at, Position(10.0, 0.0, 0.0), 0.0, self.now, 1.0)


def measure(label, settings, reads, **options):
    settings |= {"world.zones": ZONES}
    host, seconds = Host.open(Path(), settings=settings, watch=False, **options), {}
    gc.freeze()  # or one full collection of the whole program would land in some read, by chance
    for name in reads:
        read, samples = getattr(host.use("script" if name == "point" else "reader"), name), []
        for _ in range(WARMING + PASSES):
            host.step(0.05)
            began = thread_time()
            read()
            samples.append(thread_time() - began)
        seconds[f"{label} {name}"] = sum(samples[WARMING:]) / PASSES  # a mean, so that each pays for its own garbage
    assert host.failures == 0, host.mods()
    host.close()
    return seconds


Path("mods/m").mkdir(parents=True, exist_ok=True)
Path("mission.toml").touch()
Path("mods/m/mod.toml").write_text('api = "dcs"\n')
Path("mods/m/main.lua").write_text(SCRIPT)
Path("mods/reader.lua").write_text(READER)
flat = measure(
    "flat", {"world.units": DRIVING}, ["near", "zone", "polygon", "group", "units", "unit", "turns", "point"]
)
hills = measure("hills", {"world.units": DRIVING, "world.terrain": {"hills": 400}}, ["near", "units", "point"])
live = measure("live", {"world.source": "game://"}, ["near", "units", "point"], plugins={"game": Game})
print(json.dumps(flat | hills | live))
