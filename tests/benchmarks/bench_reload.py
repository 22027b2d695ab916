import random
import time

from measure import duration, under

from support import Process


def bench_save_to_live(rig):
    path, samples, dice = rig.mod("a.lua", "hp.log(0)"), [], random.Random(1)
    with Process(rig.folder, rig.folder) as process:
        process.wait_for("log")
        for version in range(1, 21):
            time.sleep(dice.uniform(0.2, 0.3))
            began = time.perf_counter()
            path.write_text(f'require("hardpoint").log({version})')
            process.wait_for("log", text=str(version))
            samples.append(time.perf_counter() - began)
    yield under("save to live, in a running process", samples, 0.3, baseline=f"the wait for quiet: {duration(0.12)}")
