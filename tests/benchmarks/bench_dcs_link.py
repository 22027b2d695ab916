import contextlib
import os
import time

from measure import duration, met, percentile, spread, timed

from dcs_server import DcsServer

SECONDS = 15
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
        host = rig.open(settings=server.settings | {"dcs.terrain_radius": 10_000})
        rig.until(lambda: len(host.use("world").names()) == 2000)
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
                f"the hook's frame with 2,000 moving units and terrain being sampled{name} (each unit read every {SECONDS / sweeps:.1f} s; the host's tick {spread(ours)})",
                spread(frames),
                f"with no host: {spread(idle)}",
                f"99% within {duration(percentile(frames, 0.99))}",
                "stops at 0.5 ms; the median under it",
                met(percentile(frames, 0.5) <= 0.0005),
            )
