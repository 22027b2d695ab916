from functools import partial

from measure import at_most, quiet_host, side_by_side

from hardpoint import Host
from support import unit

SIMPLE = [
    lambda n: {"when": {"side": "red", "in_zone": f"Z{n}"}},
    lambda n: {"when": {"group_dead": f"G{n}"}},
    lambda n: {"when": {"any": [{"flag": n}, {"unit_dead": f"U{n}"}]}},
    lambda n: {"when": {"event": f"a.e{n}"}},
    lambda n: {"when": {"after": "start", "seconds": 1e6 + n}},
]
COUNTING = [
    lambda n: {"when": {"flag": n, "at_least": 10}, "outcome": "won"},
    lambda n: {"when": {"event": "unit_destroyed", "where": {"unit": f"U{n}"}}, "again": True, "add_flag": n},
    lambda n: {"when": {"none": [{"flag": n}], "for_seconds": 1e6 + n}},
    lambda n: {"when": {"at_least": 2, "of": [{"flag": n}, {"unit_dead": f"U{n}"}, {"side": "red", "in_zone": f"Z{n}"}]}, "every": 60},
    lambda n: {"at": 0, "every": 1e6 + n},
]  # fmt: skip


def bench_waiting_conditions(rig):
    world = {
        "world.units": [unit(f"U{n}", group=f"G{n}", x=n) for n in range(200)],
        "world.zones": [{"name": f"Z{n}", "x": 5000 + n, "z": 0, "radius": 10} for n in range(200)],
    }
    start = {"name": "start", "at": 0}
    for kinds, words in ((SIMPLE, "waiting conditions"), (COUNTING, "that count, repeat or last")):
        entries = [{"name": f"m{n}", **kinds[n % 5](n // 5)} for n in range(1000)]
        with (
            quiet_host(rig, world | {"milestones.entries": [start, *entries]}) as waiting,
            Host.open(rig.folder, settings=world | {"milestones.entries": [start]}, watch=False) as none,
        ):
            times = side_by_side(partial(waiting.step, 0.05), partial(none.step, 0.05), repeats=2000)
        yield at_most(f"an idle frame with 1,000 {words}", times[0], "with none", times[1], 1.2)
