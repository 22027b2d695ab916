"""Reloads, kills and faults, for far longer than the tests can afford."""

import gc
import random
import resource
import sys
import time
from pathlib import Path

import psutil

from hardpoint import Host
from support import Process, Rig, on_start

LUA = """
    hp.state.n = (hp.state.n or 0) + 1
    hp.every(1, function() end); hp.on("unit_spawned", print); hp.system("s", function() end).add({})
    hp.provide(hp.id, { f = function() end })
    hp.use("designations").lase(hp.id, 1688, { x = %d, z = 0 })
    hp.use("ui").menu("M/Lua", print)
"""
PYTHON = "from typing import Optional\nclass Thing: pass\n" + on_start("""
    hp.state["n"] = hp.state.get("n", 0) + 1
    def f(thing: Optional[int] = None) -> None: pass
    hp.every(1, f); hp.on("unit_spawned", print); hp.system("s", lambda *_: None).add(Thing())
    hp.provide(hp.id, {"f": f})
    hp.use("designations").lase(hp.id, 1688, {"x": %d, "z": 0})
    hp.use("ui").menu("M/Python", print)
""")


def megabytes():
    gc.collect()
    return psutil.Process().memory_info().rss / 1e6


def reloads(rig, count=10_000, warm_up=200):
    with Host.open(rig.folder, watch=False) as host:
        for number in range(warm_up + count):
            if number == warm_up:
                before = megabytes()
            rig.mod("a.lua", LUA % number)
            rig.mod("b.py", PYTHON % number)
            host.reload()
            host.step(0.05)
        growth = megabytes() - before
        assert host.state("a") == host.state("b") == {"n": warm_up + count}
    print(f"{count:,} each of a Lua and a Python mod; the process grew by {growth:.1f} MB")
    assert growth < 10


def kills(rig, count=200, interval=0.1):
    """The state is a counter and a long list that must agree. The events file says how far it had come."""
    rig.write("mods/m/mod.toml", "persist = true")
    rig.mod(
        "m/main.lua",
        """
        local state = hp.state
        state.n, state.copies = state.n or 0, state.copies or {}
        hp.every(0.01, function()
          state.n = state.n + 1
          for i = 1, 500 do state.copies[i] = state.n end
          hp.emit("m.count", { n = state.n })
        end)
    """,
    )
    dice, worst, kept = random.Random(1), 0.0, 0
    for _ in range(count):
        with Process(
            rig.folder, rig.folder, "--set", f"host.save_interval={interval}", "--set", "host.tick_rate=100"
        ) as process:
            if dice.random() < 0.9:
                process.wait_for("mod_started")
            time.sleep(dice.uniform(0, 0.6))
        reached = max([kept, *(event["data"]["n"] for event in process.events("m.count"))])
        with rig.open() as host:
            state = host.state("m")
        assert set(state["copies"]) <= {state["n"]}
        assert state["n"] >= kept
        kept, worst = state["n"], max(worst, (reached - state["n"]) * 0.01)
    print(f"{count}, saving every {interval} s; every state was whole, and at most {worst:.2f} s old")
    assert (rig.warnings(), rig.failures()) == ([], [])


def faults(rig, seconds=600):
    from runaways import RUNAWAYS

    resource.setrlimit(resource.RLIMIT_AS, (8 * 2**30,) * 2)
    python = [
        "while True: pass",
        "1 / 0",
        "import sys; sys.exit()",
        "hp.state['x'] = object()",
        "while True: hp.emit('p.x')",
        "run()",
    ]
    dice, count, longest, ticks = random.Random(1), 0, (0.0, ""), []
    rig.mod("healthy.lua", 'hp.every(0.05, function() hp.emit("healthy.tick") end)')
    rig.write("mission.toml", "[host.limits]\nstart_seconds = 0.3")
    with Host.open(rig.folder, watch=False) as host:
        host.on("healthy.tick", lambda _: ticks.append(1))
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            when, id = dice.choice(["run()", "hp.after(0.05, run)", "hp.every(0.05, run)"]), f"m{dice.randrange(3)}"
            if dice.random() < 0.2:
                path = rig.mod("p.py", on_start(f"def run():\n    {dice.choice(python)}\n{when}"))
            else:
                rig.write(
                    f"mods/{id}/mod.toml",
                    f'lua = "{dice.choice(["5.1", "5.4"])}"\npersist = {dice.choice(["true", "false"])}',
                )
                path = rig.mod(
                    f"{id}/main.lua", f"local function run() {dice.choice(list(RUNAWAYS.values()))}\nend {when}"
                )
            if dice.random() < 0.1:
                path.write_bytes(path.read_bytes()[: dice.randrange(80)])
            elif dice.random() < 0.05:
                path.unlink()
            began, count = time.monotonic(), count + 1
            host.reload()
            host.advance(0.1)
            longest = max(longest, (time.monotonic() - began, path.read_text() if path.exists() else "a deletion"))
            assert len(ticks) == 2 * count
    print(
        f"{count:,} in {seconds} s; the healthy mod missed no tick; the longest, with its reload, took {longest[0]:.1f} s: {longest[1]!r}"
    )


if __name__ == "__main__":
    globals()[sys.argv[1]](Rig(Path(sys.argv[2])))
