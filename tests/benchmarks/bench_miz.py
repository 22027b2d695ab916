import logging

from measure import faster, timed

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
