"""One simulation from the command line, ending in a table of the peers."""

import contextlib
import math
import time
from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from hardpoint import Report
from hardpoint_plugins.milestones import still_waiting
from hardpoint_plugins.net import InProcessNetwork, Partition
from hardpoint_plugins.simulate.simulation import PeerPlan, SimulatedPeer, Simulation

SETTLE_SECONDS = 15


def simulate_session(
    path: str,
    peers: Sequence[tuple[int, float, float]],
    clean_leaves: bool,
    loss: float,
    delay: float,
    drift: float,
    partitions: Sequence[tuple[list[list[int]], float, float]],
    seconds: float | None,
    fast: bool,
    speed: float | None,
    seed: int | None,
    mods: Sequence[str],
    settings: Sequence[str],
    events: str | None,
    systems: bool,
    verbose: bool,
) -> int:
    seed = seed or 0
    network = InProcessNetwork(seed, loss, delay, partitions=[Partition(*each) for each in partitions])
    plans = [PeerPlan(*each, clean=clean_leaves) for each in peers]
    with Report(events, verbose, show_peer=True, real_time=speed is not None) as report:
        simulation = Simulation(
            path, plans, network, drift=drift, seed=seed, mods=mods, settings=settings, listeners=report.listeners
        )
        with simulation:
            with contextlib.suppress(KeyboardInterrupt):
                _run(simulation, seconds, speed)
            for host in list(simulation.hosts.values())[:1]:
                for line in still_waiting(host.use("milestones")):
                    report.line(report.secrets.hide(line), "")
            if systems and simulation.hosts:
                report.systems(next(iter(simulation.hosts.values())).systems())
            report.closing = True
        report.print(_table(simulation))
    return int(any(peer.failures for peer in simulation.peers))


def _run(simulation: Simulation, seconds: float | None, speed: float | None) -> None:
    network, began = simulation.network, time.perf_counter()
    while network.now < (end := _natural_end(simulation) if seconds is None else seconds) - 1e-9:
        if speed is None:
            simulation.run_until(min(end, network.now + 5))
        else:
            time.sleep(max(0.0, began + network.now / speed - time.perf_counter()))
            simulation.step()


def _natural_end(simulation: Simulation) -> float:
    times = [each for peer in simulation.peers for each in (peer.plan.joins, peer.plan.leaves) if each < math.inf]
    times += [partition.ends for partition in simulation.network.partitions]
    for milestones in (host.use("milestones") for host in simulation.hosts.values()):
        ending = milestones.ending()
        for each in milestones.all():
            # One that repeats may never be over.
            if each.name == ending.milestone if ending else not (each.waiting and each.count > 1):
                times.append(each.at or 0)
    return max(times) + SETTLE_SECONDS


def _table(simulation: Simulation) -> Table:
    table = Table("Peer", "Present (s)", "Commanded (s)", "Last milestone", "Largest correction", box=box.SIMPLE_HEAD)
    for peer in simulation.peers:
        table.add_row(str(peer.plan.id), *map(Text, _cells(peer)))
    return table


def _cells(peer: SimulatedPeer) -> list[str]:
    if peer.correction is None:
        return ["never"]
    name = "".join(filter(str.isprintable, peer.milestone.name)) if peer.milestone else ""
    return [
        f"{peer.plan.joins:g}-{peer.ended:g}",
        "\n".join(f"{begins:.1f}-{ends:.1f}" for begins, ends in peer.commanded) or "never",
        f"{peer.milestone.index}: {name}" if peer.milestone else "none",
        f"{peer.correction.seconds:.2f} s, {peer.correction.metres:.1f} m",
    ]
