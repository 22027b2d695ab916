import logging
import os
import statistics
from pathlib import Path

import pytest
from against_release import RELEASE, in_both_versions
from measure import faster, met, spread, timed

from hardpoint import Host
from support import corpus


def bench_opening_a_large_mission(rig):
    import dcs

    path = corpus("miz/syria-21mb.miz")
    logging.disable()

    def ours():
        with Host.open(path, watch=False, persist=False) as host:
            assert len(host.use("world").names()) == 355

    ours()
    rounds = [(timed(ours), timed(dcs.Mission().load_file, str(path))) for _ in range(3)]
    mine, theirs = zip(*rounds, strict=True)
    yield faster("opening `syria-21mb.miz`, with every plugin", mine, "pydcs loading it", theirs, 20)


def bench_ctld(rig):
    """HARDPOINT_CTLD is a checkout of ciribob/DCS-CTLD."""
    folder = Path(os.environ.get("HARDPOINT_CTLD") or pytest.skip("set HARDPOINT_CTLD to a checkout of CTLD"))
    ours, released = in_both_versions("ctld.py", rig.folder, folder, rounds=6)["seconds"]
    pace, work = (
        600 / statistics.median(ours),
        "opening CTLD's test mission, and running ten minutes, in processor time",
    )
    yield work, spread(ours), "real time: 600 s", f"{pace:.0f} times faster", "at least 300", met(pace >= 300)
    yield faster(work, ours, RELEASE, released, 1.4)
