import math
import random
from functools import partial

from lupa import lua51
from measure import at_most, faster, quiet_host, side_by_side, timed

from support import point


def nearest_beside_a_scan(rig, codes):
    """Every spot moves between rounds, so nothing can be answered from an earlier question."""
    registry, dice = quiet_host(rig).use("designations"), random.Random(1)
    ours, scans = [], []

    def somewhere():
        return point(dice.uniform(-5e4, 5e4), dice.uniform(0, 3e3), dice.uniform(-5e4, 5e4))

    def scan(code, seeker):
        here = (seeker["x"], seeker["y"], seeker["z"])
        on_code = [entry for entry in entries if entry.code == code]
        return min(on_code, key=lambda e: math.dist((e.position.x, e.position.y, e.position.z), here))

    for _ in range(9):
        entries = [registry.publish(f"d{index}", 1000 + index % codes, somewhere()) for index in range(10_000)]
        questions = [(1000 + dice.randrange(codes), somewhere()) for _ in range(1000)]
        assert registry.nearest(*questions[0]) == scan(*questions[0])
        ours.append(timed(lambda asked: [registry.nearest(*each) for each in asked], questions) / 1000)
        scans.append(timed(lambda asked: [scan(*each) for each in asked], questions[:40]) / 40)
    return ours, "a scan of all entries", scans


def bench_nearest(rig):
    yield faster("`nearest` among 10,000 moving designations on 100 codes", *nearest_beside_a_scan(rig, 100), 30)


def bench_nearest_on_one_code(rig):
    yield faster("`nearest` with all 10,000 designations on one code", *nearest_beside_a_scan(rig, 1), 10)


CALLS = 1000
PUBLISHER = """
local designations, x = hp.use("designations"), 0
local idle = hp.use("idle")
hp.on("bench.idle", function() for _ = 1, CALLS do idle.rest() end end)
hp.on("bench.lua", function()
  for _ = 1, CALLS do
    x = x + 1
    designations.publish("Hawk", 1688, { x = x, y = 20.5, z = 30.5 })
  end
end)
"""
PYTHON_PUBLISHER = """
@hookimpl
def on_start(hp):
    def run(event, designations=hp.use("designations")):
        for x in range(CALLS):
            designations.publish("Eagle", 1688, {"x": x, "y": 20.5, "z": 30.5})
    hp.on("bench.python", run)
"""
BARE_PUBLISHER = """
local publish, x = ..., 0
return function()
  for _ = 1, CALLS do
    x = x + 1
    publish("Hawk", 1688, x, 20.5, 30.5)
  end
end
"""


class Idle:
    def __init__(self, hp):
        def rest() -> None: ...

        hp.provide("idle", {"rest": rest})


def bench_publish_from_lua(rig):
    """Each call moves the spot, so each sends an event. The baseline's function does nothing."""
    rig.mod("lua.lua", PUBLISHER.replace("CALLS", str(CALLS)))
    rig.mod("python.py", PYTHON_PUBLISHER.replace("CALLS", str(CALLS)))
    host = quiet_host(rig, {"host.limits.frame_ms": 1000}, plugins={"idle": Idle})
    bare = lua51.LuaRuntime().execute(
        BARE_PUBLISHER.replace("CALLS", str(CALLS)), lambda designator, code, x, y, z: None
    )
    works = [partial(host.emit, f"bench.{name}") for name in ("lua", "python", "idle")]
    lua, python, idle, baseline = side_by_side(*works, bare, repeats=3, per=CALLS)
    yield at_most("`publish` from Lua, guards on", lua, "a bare lupa call with the same scalars", baseline)
    yield at_most("the same `publish` from Python, with no crossing", python, "the same", baseline)
    yield at_most("and a guarded call from Lua that has no arguments and does nothing", idle, "the same", baseline)
