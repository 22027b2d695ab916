from against_release import RELEASE, in_both_versions
from measure import at_most


def bench_a_mission_with_one_lua_mod(rig):
    """The target is the start's own. A run in real time also waits for its tick, and a test for pytest."""
    for command, (today, released) in in_both_versions("start.py", rig.folder).items():
        target = 0.5 if "--fast" in command else None
        yield at_most(f"`hardpoint {command}`, with one Lua mod", today, RELEASE, released, target)
