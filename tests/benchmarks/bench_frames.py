import random
from functools import partial

from lupa import lua51
from measure import at_most, quiet_host, side_by_side, under

from hardpoint import Host
from support import Rig, on_start, unit

SLEEPERS = {
    "lua": 'for n = 1, TIMERS do hp.after(1e6 + n, print) end hp.on("unit_destroyed", print)',
    "py": on_start("for n in range(TIMERS): hp.after(1e6 + n, print)\nhp.on('unit_destroyed', print)"),
}
SYSTEM = """
local function update(shells, dt)
  for index = 1, #shells do
    local shell = shells[index]
    shell.climb = shell.climb - 9.81 * dt
    shell.x, shell.y = shell.x + shell.speed * dt, shell.y + shell.climb * dt
  end
end
local shells = {}
for n = 1, 10000 do shells[n] = { x = n, y = 0, speed = 300, climb = 50 } end
"""


def moving_units(count):
    dice = random.Random(1)

    def somewhere():
        return {"x": dice.uniform(-45_000, 45_000), "z": dice.uniform(-45_000, 45_000)}

    planes = {"kind": "plane", "y": 3000}
    return [
        unit(
            f"U{n}",
            ["red", "blue"][n % 2],
            **somewhere(),
            route=[somewhere(), somewhere()],
            loop=True,
            **(planes if n % 5 == 0 else {}),
        )
        for n in range(count)
    ]


def bench_idle_frame(rig):
    """Files are being watched, as they are on a server."""
    alone = Rig(rig.folder / "alone")
    alone.mod("m.lua", SLEEPERS["lua"].replace("TIMERS", "0"))
    for n in range(100):
        language = list(SLEEPERS)[n % 2]
        rig.mod(f"m{n}.{language}", SLEEPERS[language].replace("TIMERS", "100"))
    with Host.open(rig.folder) as many, Host.open(alone.folder) as one:
        assert many.failures == 0
        ours, baseline = side_by_side(partial(many.step, 0.05), partial(one.step, 0.05), repeats=2000)
    yield at_most("an idle frame with 100 mods and 10,000 sleeping timers", ours, "1 mod and no timers", baseline, 1.5)


def bench_moving_units(rig):
    with (
        quiet_host(rig, {"world.units": moving_units(20_000)}) as many,
        quiet_host(rig, {"world.units": moving_units(2000)}) as few,
    ):
        ours, baseline = side_by_side(partial(many.step, 0.05), partial(few.step, 0.05), repeats=200)
        (frames,) = side_by_side(partial(few.step, 0.05), repeats=1, rounds=2000)
    yield at_most("a frame with 20,000 moving units", ours, "with 2,000", baseline, 10)
    yield under("a frame with 2,000 moving units", frames, 0.001, 0.99)


def bench_lua_system(rig):
    rig.mod(
        "m.lua",
        SYSTEM + 'local system = hp.system("shells", update) for _, shell in ipairs(shells) do system.add(shell) end',
    )
    bare = lua51.LuaRuntime().execute(SYSTEM + "return function(dt) update(shells, dt) end")
    ours, baseline = side_by_side(partial(quiet_host(rig).step, 0.05), partial(bare, 0.05), repeats=20)
    yield at_most("a frame with a Lua system over 10,000 components", ours, "the same loop in bare lupa", baseline, 1.5)
