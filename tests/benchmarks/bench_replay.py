from against_release import RELEASE, in_both_versions, release
from measure import at_most


def bench_an_hour_of_the_demo(rig):
    """Both versions play the release's demo, so that its mods do the same work."""
    seconds = in_both_versions("replay_an_hour.py", rig.folder, release().files / "examples/convoy", rounds=3)
    today, released = seconds["whole"]
    yield at_most("`hardpoint replay` of an hour of the demo", today, RELEASE, released, 0.33)
    today, released = seconds["frames"]
    yield at_most("its 72,000 frames, without the start and the end of the process", today, RELEASE, released)
