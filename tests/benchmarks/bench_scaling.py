"""Each kind of load at its usual size and at ten times that, each run in a process of its own."""

import contextlib
import multiprocessing
import statistics
import tempfile
from collections import deque
from pathlib import Path
from time import perf_counter

import psutil
from bench_frames import moving_units
from measure import met, spread, times

from acmi import PLANE, at, recording
from hardpoint import Host
from peers import simulate
from support import Rig, on_start, point

ROUNDS = 5
LEAST_BYTES = 2**20
"""Growth below this is the allocator's noise."""


def opened(rig, settings=()):
    return Host.open(rig.folder, settings=dict(settings), watch=False)


def mods(rig, count):
    for n in range(0, count, 2):
        rig.mod(f"l{n}.lua", 'hp.every(1, function() hp.state.now = hp.now() end) hp.system("s", function() end)')
        rig.mod(
            f"p{n}.py", on_start("hp.every(1, lambda: hp.state.update(now=hp.now()))\nhp.system('s', lambda *_: None)")
        )
    yield
    with opened(rig) as host:
        host.advance(10)
        yield 1


def units(rig, count):
    settings = {"world.units": moving_units(count)}
    yield
    with opened(rig, settings) as host:
        host.advance(30)
        yield 1


def designations(rig, count):
    yield
    with opened(rig) as host:
        registry = host.use("designations")
        for second in range(5):
            for n in range(count):
                registry.publish(f"d{n}", 1000 + n % 100, point(n, second, 0))
            for n in range(100):
                registry.nearest(1000 + n, point(0, 0, 0))
            host.advance(1)
        yield 1


def peers(rig, count):
    rig.mod("a.lua", 'hp.use("designations").lase("laser " .. hp.use("commander").me(), 1688, "Ship")')
    rig.seen = deque(maxlen=0)
    yield
    with simulate(rig, *range(1, count + 1), delay=0.05) as simulation:
        simulation.run_until(10)
        yield count


def recording_seconds(rig, count):
    with rig.write("a.acmi", recording("#0\n" + "".join(f"{n},{at(0, 900, n)},{PLANE}\n" for n in range(1, 21)))).open(
        "a"
    ) as file:
        for frame in range(1, 2 * count):
            file.write(f"#{frame / 2}\n" + "".join(f"{n},{at(frame * 100, 900, n)}\n" for n in range(1, 21)))
    yield
    with opened(rig, {"world.source": "a.acmi"}) as host:
        host.run(speed=None)
        yield 1


def run(load, size):
    """Seconds and bytes of growth, for each host. A load yields once it is prepared, and again when it is done."""
    with contextlib.ExitStack() as running:
        for each in (2, size):  # the first only loads what is needed, and stays so that its memory is not used again
            steps = load(Rig(Path(running.enter_context(tempfile.TemporaryDirectory()))), each)
            running.callback(steps.close)
            next(steps)
            before, began = psutil.Process().memory_info().rss, perf_counter()
            hosts = next(steps)
            seconds, grown = perf_counter() - began, psutil.Process().memory_info().rss - before
    return seconds / hosts, max(grown, LEAST_BYTES) / hosts


def bench_scaling(rig):
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for load, usual, work in [
            (mods, 50, "starting {:,} mods, each with a timer and a system, and running 10 s"),
            (units, 2000, "opening a world of {:,} moving units, and running 30 s"),
            (designations, 1000, "moving {:,} designations each second for 5 s"),
            (peers, 6, "one host's share of 10 s among {:,} peers that each hold a laser"),
            (recording_seconds, 300, "replaying {:,} s of 20 aircraft"),
        ]:
            rounds = [[pool.apply(run, (load, size)) for size in (10 * usual, usual)] for _ in range(ROUNDS)]
            (seconds, grown), (usual_seconds, usual_grown) = (
                zip(*results, strict=True) for results in zip(*rounds, strict=True)
            )
            memory, usual_memory = statistics.median(grown), statistics.median(usual_grown)
            ratios = times(seconds, usual_seconds), memory / usual_memory
            yield (
                work.format(10 * usual),
                f"{spread(seconds)}, {memory / 2**20:.1f} MiB",
                f"{usual:,}: {spread(usual_seconds)}, {usual_memory / 2**20:.1f} MiB",
                "{:.1f} times the time, {:.1f} the memory".format(*ratios),
                "at most 10",
                met(max(ratios) <= 10),
            )
