from against_release import RELEASE, in_both_versions
from measure import at_most

A_THIRD = 0.33
READS = [
    ("flat near", "with `near`", A_THIRD),
    ("flat zone", "with `zone`", A_THIRD),
    ("flat polygon", "with a `zone` that has corners", A_THIRD),
    ("flat group", "with `group`", A_THIRD),
    ("hills near", "with `near`, as they drive over hills", A_THIRD),
    ("live near", "with `near`, from a live game", A_THIRD),
    ("live units", "with no filter, from a live game", A_THIRD),
    ("hills units", "with no filter, as they drive over hills", None),
    ("flat units", "with no filter, on flat ground", None),
    ("flat unit", "`world.unit(name)` for each, on flat ground", None),
    ("flat turns", "`world.unit(name)` for each, with another call after each", None),
    ("flat point", "DCS `Unit:getPoint()` for each, on flat ground", None),
    ("hills point", "DCS `Unit:getPoint()` for each, as they drive over hills", None),
    ("live point", "DCS `Unit:getPoint()` for each, from a live game", None),
]


def bench_world_reads(rig):
    seconds = in_both_versions("read_units.py", rig.folder, rounds=5)
    for name, how, target in READS:
        ours, released = seconds[name]
        yield at_most(f"reading 2,000 moving units from Lua: {how}", ours, RELEASE, released, target)
