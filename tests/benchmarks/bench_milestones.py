from functools import partial

from measure import at_most, quiet_host, side_by_side

from hardpoint import Host
from support import unit


def bench_waiting_conditions(rig):
    world = {
        "world.units": [unit(f"U{n}", group=f"G{n}", x=n) for n in range(200)],
        "world.zones": [{"name": f"Z{n}", "x": 5000 + n, "z": 0, "radius": 10} for n in range(200)],
    }
    kinds = [
        lambda n: {"side": "red", "in_zone": f"Z{n}"},
        lambda n: {"group_dead": f"G{n}"},
        lambda n: {"any": [{"flag": n}, {"unit_dead": f"U{n}"}]},
        lambda n: {"event": f"a.e{n}"},
        lambda n: {"after": "start", "seconds": 1e6 + n},
    ]
    start = {"name": "start", "at": 0}
    entries = [{"name": f"m{n}", "when": kinds[n % 5](n // 5)} for n in range(1000)]
    waiting = quiet_host(rig, world | {"milestones.entries": [start, *entries]})
    with Host.open(rig.folder, settings=world | {"milestones.entries": [start]}, watch=False) as none:
        times = side_by_side(partial(waiting.step, 0.05), partial(none.step, 0.05), repeats=2000)
    yield at_most("an idle frame with 1,000 waiting conditions", times[0], "with none", times[1], 1.2)
