from measure import duration, percentile, quiet_host, spread, timed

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
            saving = [timed(host.step, 0.05) for _ in range(1000)]
        with quiet_host(rig, persist=False) as host:
            plain = [timed(host.step, 0.05) for _ in range(1000)]
        work = f"a frame while a {'Lua' if main.endswith('lua') else 'Python'} mod's 10,000 items are saved without a break"
        yield (
            work,
            spread(saving),
            f"not saving: {spread(plain)}",
            f"99% within {duration(percentile(saving, 0.99))}",
            "",
            "",
        )
        path.unlink()
