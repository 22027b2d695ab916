import math
import random

from measure import faster, quiet_host, timed

from support import point


def nearest_beside_a_scan(rig, codes):
    """Every spot moves between rounds, so nothing can be answered from an earlier question."""
    registry, dice = quiet_host(rig).use("designations"), random.Random(1)
    ours, scans = [], []

    def somewhere():
        return point(dice.uniform(-5e4, 5e4), dice.uniform(0, 3e3), dice.uniform(-5e4, 5e4))

    def scan(code, seeker):
        here = (seeker["x"], seeker["y"], seeker["z"])
        on_code = [entry for entry in entries if entry.code == code]
        return min(on_code, key=lambda e: math.dist((e.position.x, e.position.y, e.position.z), here))

    for _ in range(9):
        entries = [registry.publish(f"d{index}", 1000 + index % codes, somewhere()) for index in range(10_000)]
        questions = [(1000 + dice.randrange(codes), somewhere()) for _ in range(1000)]
        assert registry.nearest(*questions[0]) == scan(*questions[0])
        ours.append(timed(lambda asked: [registry.nearest(*each) for each in asked], questions) / 1000)
        scans.append(timed(lambda asked: [scan(*each) for each in asked], questions[:40]) / 40)
    return ours, "a scan of all entries", scans


def bench_nearest(rig):
    yield faster("`nearest` among 10,000 moving designations on 100 codes", *nearest_beside_a_scan(rig, 100), 30)
