import statistics
from functools import partial

from measure import duration, quiet_host, spread, timed

from support import on_start

MODS = {
    "main.lua": "for i = 1, 10000 do hp.state[i .. ''] = i end hp.every(0.05, function() hp.state.now = hp.now() end)",
    "main.py": on_start(
        "hp.state.update({str(i): i for i in range(10000)})\nhp.every(0.05, lambda: hp.state.update(now=hp.now()))"
    ),
}


def bench_saving(rig):
    for main, source in MODS.items():
        path = rig.mod(f"m/{main}", source)
        rig.write("mods/m/mod.toml", "persist = true")
        with quiet_host(rig, {"host.save_interval": 1e-9}) as host:
            # At this interval, frames take turns at deciding to save and saving.
            pairs = [sorted(timed(partial(host.step, 0.05)) for _ in range(2)) for _ in range(100)]
        plain, saving = zip(*pairs, strict=True)
        more = statistics.median(saving) - statistics.median(plain)
        work = f"the frame that takes a {'Lua' if main.endswith('lua') else 'Python'} mod's state of 10,000 items for saving"
        yield work, spread(saving), f"any other frame: {spread(plain)}", f"{duration(more)} more", "", ""
        path.unlink()
