import time
import tracemalloc
from collections import deque
from contextlib import closing
from itertools import islice

import numpy as np
from measure import at_most, faster, met, timed

from hardpoint import Host, hookimpl
from hardpoint_plugins.world import Source, facts
from hardpoint_plugins.world.records import Point, Position, UnitSpec

UNITS, AIRCRAFT, TICK, TICKS_TO_A_SWEEP = 2000, 400, 0.05, 40
ROUNDS, TICKS_TO_A_ROUND = 18, 200
SECONDS = ROUNDS * TICKS_TO_A_ROUND * TICK
LOAD = "2,000 moving units, each reported every 2 s"


def reports():
    """Each tick's units and their centimetres. All turn, climb and change speed, and are read up to a tick early."""
    rng = np.random.default_rng(1)
    flies = np.arange(UNITS) % (UNITS // AIRCRAFT) == 0
    place = rng.uniform((-2e5, 0, -2e5), (2e5, 900, 2e5), (UNITS, 3)) + np.outer(flies, (0, 5000, 0))
    cruise, heading = np.where(flies, 220, 10) * rng.uniform(0.6, 1.4, UNITS), rng.uniform(0, 360, UNITS)
    before = None
    while True:
        heading = (heading + rng.normal(0, 5, UNITS)) % 360
        course = np.stack([np.cos(np.radians(heading)), rng.normal(0, 0.02, UNITS), np.sin(np.radians(heading))], 1)
        velocity = course * (cruise * rng.normal(1, 0.02, UNITS))[:, None]
        place += 0 if before is None else (before + velocity) / 2 * TICK * TICKS_TO_A_SWEEP
        before, read = velocity, place - velocity * rng.uniform(0, TICK, (UNITS, 1))
        rows = np.rint(np.column_stack([read, velocity, heading]) * 100).astype(int).tolist()
        lines = [(f"Unit {number}", " ".join(map(str, row))) for number, row in enumerate(rows)]
        each = UNITS // TICKS_TO_A_SWEEP
        yield from (lines[first : first + each] for first in range(0, UNITS, each))


class Game(Source):
    """Reads moves as the DCS link does, with no socket."""

    def __init__(self):
        self.host, self.news, self._appeared = None, deque(), False

    def advance(self, tell):
        if not self._appeared:
            self._appeared = True
            for number in range(UNITS):
                kind = "vehicle" if number % (UNITS // AIRCRAFT) else "plane"
                tell(facts.Appeared(UnitSpec(f"Unit {number}", "red", kind, Point(x=0, z=0)), kind == "plane"))
        if self.news:
            now = self.host.now()
            for name, centimetres in self.news.popleft():
                x, y, z, north, up, east, heading = [int(number) / 100 for number in centimetres.split()]
                tell(facts.Moved(name, Position(x, y, z), Position(north, up, east), heading, now, 20))


def live(folder, settings):
    game = Game()

    class Plugin:
        @hookimpl
        def open_world_source(self, source):
            return game

    settings = {"world.source": "test://", **settings}
    game.host = Host.open(folder, settings=settings, watch=False, plugins={"game": Plugin})
    assert game.host.failures == 0, game.host.mods()
    return game


def play_round(games, ticks):
    """Each game's mean frame, and other threads' processor time for a frame. They come at some 15 times real time."""
    frames, elsewhere = dict.fromkeys(games, 0), time.process_time() - time.thread_time()
    for number, tick in enumerate(ticks):
        for game in games[:: 1 if number % 2 else -1]:
            time.sleep(0.001)
            game.news.append(tick)
            frames[game] += timed(game.host.step, TICK)
    elsewhere = time.process_time() - time.thread_time() - elsewhere
    return [seconds / len(ticks) for seconds in (*frames.values(), elsewhere)]


def bench_journal(rig):
    path, source = rig.folder / "night.journal", reports()
    games = live(rig.folder, {"journal.file": str(path)}), live(rig.folder, {})
    rounds = [play_round(games, list(islice(source, TICKS_TO_A_ROUND))) for _ in range(ROUNDS)]
    last = games[0].host.use("world").unit("Unit 0")
    for game in games:
        game.host.close()
    frame, plain_frame, writing = zip(*rounds, strict=True)
    yield at_most(f"a recorded frame with {LOAD}", frame, "not recorded", plain_frame, 1.1)
    yield at_most(
        "the processor time of the writer's thread, for each frame", writing, "the frame, not recorded", plain_frame
    )

    size = path.stat().st_size / 1e6
    hour = size * 3600 / SECONDS
    work = f"an hour of that journal, scaled from {SECONDS:.0f} s"
    yield work, f"{size:.2f} MB", "", f"{hour:.0f} MB", "at most 60 MB", met(hour <= 60)

    with closing(Host.open(path, watch=False)) as host:
        played = [timed(host.advance, SECONDS / ROUNDS) for _ in range(ROUNDS)]
        assert host.replay.difference is None
        assert host.use("world").unit("Unit 0").position == last.position
    yield faster(
        f"replaying it, {SECONDS / ROUNDS:.0f} s at a time", played, "real time", [SECONDS / ROUNDS] * ROUNDS, 100
    )

    early, late = peaks_of_replay(path, (SECONDS / 6, SECONDS * 5 / 6))
    yield (
        f"the most memory that Python holds in replaying all {SECONDS:.0f} s",
        f"{late / 2**20:.1f} MiB",
        f"the first {SECONDS / 6:.0f} s: {early / 2**20:.1f} MiB",
        f"{late / early:.2f} times",
        "at most 1.1",
        met(late <= 1.1 * early),
    )


def peaks_of_replay(path, stretches):
    tracemalloc.start()
    try:
        with closing(Host.open(path, watch=False)) as host:
            tracemalloc.reset_peak()
            for seconds in stretches:
                host.advance(seconds)
                yield tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
