"""What the console's story and a replay's time bar cost."""

from functools import partial

from measure import at_most, quiet_host, side_by_side

from hardpoint import Host, hookimpl, outline_of
from hardpoint_plugins.console.actions import AdminActions
from support import ROOT


def bench_story_view(rig):
    made = []

    class Reader:
        def __init__(self, hp):
            self.hp = hp

        @hookimpl
        def join_world(self, world):
            made.append(partial(AdminActions, self.hp, world))

    def entry(n):
        parts = [{"after": f"M{n // 2}", "seconds": 30}, {"flag": f"f{n % 10}", "at_least": n}, {"flag": f"unset {n}"}]
        return (
            {"name": f"M{n}", "when": {"all": parts}, "add_flag": f"f{(n + 1) % 10}"} if n else {"name": "M0", "at": 0}
        )

    with quiet_host(rig, {"milestones.entries": list(map(entry, range(100)))}, plugins={"reader": Reader}) as host:
        host.advance(1)
        reads = made[0]().reads
        story, status = side_by_side(reads["story"], reads["status"], repeats=5)
    yield at_most("the console's read of 100 milestones of three parts each", story, "its status", status)


def bench_story_marks(rig):
    journal = rig.folder / "demo.journal"
    settings = {"journal.file": str(journal), "host.data_dir": str(rig.folder / "data")}
    with Host.open(ROOT / "examples/convoy", settings=settings, watch=False) as host:
        host.advance(3600)

    def replay():
        with Host.open(journal, trust=True) as host:
            host.advance(3600)

    marks, whole = side_by_side(partial(outline_of, journal), replay, repeats=1, rounds=3)
    yield at_most("finding the marks for the time bar, in an hour of the demo", marks, "replaying it", whole)
