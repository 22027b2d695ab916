import logging
import os
import statistics
import time
from pathlib import Path

import pytest
from measure import faster, met, side_by_side, spread, timed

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
    settings = {
        "world.source": str(folder / "test-mission.miz"),
        "dcs": {"paths": {r"d:\dev\_dcs-other\CTLD": str(folder)}, "replace": {"mist.lua": str(folder / "mist.lua")}},
    }

    def ten_minutes():
        with Host.open(rig.folder, settings=settings, watch=False) as host:
            host.advance(600)
            assert host.use("designations").all()

    (samples,) = side_by_side(ten_minutes, repeats=1, rounds=5, clock=time.process_time)
    pace = 600 / statistics.median(samples)
    yield (
        "opening CTLD's test mission, and running ten minutes, in processor time",
        spread(samples),
        "real time: 600 s",
        f"{pace:.0f} times faster",
        "at least 250",
        met(pace >= 250),
    )
