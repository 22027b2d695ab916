import contextlib
import os
import time

from measure import duration, met, percentile, spread, timed

from dcs_server import DcsServer

SECONDS, ORDERS = 30, 40
# Seconds for each call, as reported from a server under Wine. They are added to the stand-in's own.
COSTS = {
    "": {},
    ", and a slow server's cost added to each call": {
        "crossing": 5e-6,
        "getter": 2e-6,
        "position": 9e-6,
        "listing": 1.2e-6,
    },
}


def bench_hook(rig):
    os.environ["HARDPOINT_CACHE_DIR"] = str(rig.folder / "cache")
    server = DcsServer(rig.folder)
    with contextlib.ExitStack() as running:
        server.start()
        running.callback(server.stop)
        server.run("""finish_loading() for n = 1, 2000 do spawn({
            name = "U" .. n, group = "G" .. math.ceil(n / 4), side = math.ceil(n / 1000), x = n * 50, z = n % 97 * 900, speed = 10 }) end""")  # fmt: skip
        time.sleep(1)
        idle = server.run("return frame_seconds")
        host = rig.open(settings=server.settings | {"dcs.terrain_radius": 10_000, "world.allow": {"*": "all"}})
        rig.until(lambda: len(host.use("world").names()) == 2000)
        server.call("barrage", 200, 2000)
        for name, costs in COSTS.items():
            server.run(
                f"costs = {{ {', '.join(f'{k} = {v}' for k, v in costs.items())} }} frame_seconds, sweeps = {{}}, 0"
            )
            ours = []
            for _ in range(SECONDS * 20):
                time.sleep(0.05)
                ours.append(timed(host.step, 0.05))
            frames, sweeps = server.run("return { frame_seconds, sweeps }")
            yield (
                f"the hook's frame with 2,000 moving units, 200 hits a second and terrain being sampled{name} (each unit read every {SECONDS / sweeps:.1f} s; the host's tick {spread(ours)})",
                spread(frames),
                f"with no host: {spread(idle)}",
                f"99% within {duration(percentile(frames, 0.99))}",
                "the median under 0.5 ms, event handlers included",
                met(percentile(frames, 0.5) <= 0.0005),
            )
        server.run("costs.vehicle = 0.005")
        ticks = sorted(ticks_to_spawn(host, server, f"New {number}") for number in range(ORDERS))
        yield (
            f"from `world.spawn` until the slow server has the unit, under the same load, {ORDERS} times",
            f"ticks: {percentile(ticks, 0.5):.0f}",
            "",
            f"slowest: {ticks[-1]}",
            "within 3 ticks",
            met(ticks[-1] <= 3),
        )


def ticks_to_spawn(host, server, name):
    spec = {"name": name, "side": "red", "kind": "vehicle", "type": "T-55", "position": {"x": 0, "z": 0}}
    host.use("world").spawn(spec)
    for tick in range(1, 100):
        host.step(0.05)
        time.sleep(0.05)
        if server.run(f"return unit('{name}') ~= nil"):
            return tick
    raise TimeoutError(f"{name} was never spawned")
