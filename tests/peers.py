"""Several hosts for tests: simulated, or real processes on a real NATS server."""

import math
import os
import shutil
import socket
import subprocess

from hardpoint_plugins.net import InProcessNetwork, Partition
from hardpoint_plugins.simulate import PeerPlan, Simulation
from ports import free_port
from support import skip_without, wait_for

SHIP = 'world.units=[{name="Ship", side="blue", kind="ship", position={x=0, z=0}}]'


def simulate(rig, *plans, settings=(), drift=0, seed=0, **network):
    plans = [PeerPlan(*plan) if isinstance(plan, tuple) else PeerPlan(plan) for plan in plans]
    network = InProcessNetwork(seed, **network)
    return Simulation(
        rig.folder, plans, network, drift=drift, seed=seed, settings=[SHIP, *settings], listeners=[rig.seen.append]
    )


def random_network(dice, calm_from):
    """Plans for `simulate`, of which the first stays throughout, and its options for the network."""
    anchor, *others = dice.sample(range(1, 256), dice.randint(2, 5))
    plans = [(anchor, 0, math.inf)]
    for id in others:
        joins = dice.choice([0, dice.uniform(0, calm_from - 2)])
        plans.append((id, joins, dice.choice([math.inf, dice.uniform(joins + 1, calm_from)])))
    splits = [sorted(dice.uniform(0, calm_from) for _ in "ab") for _ in range(dice.randint(0, 2))]
    partitions = [Partition([dice.sample(others, dice.randint(1, len(others)))], *split) for split in splits]
    return plans, {"loss": 0.2, "delay": dice.uniform(0, 0.2), "repeats": 0.05, "partitions": partitions}


def seen_by(rig, peer, event):
    return [each for each in rig.seen if each.peer == peer and each.event == event]


class NatsServer:
    def __init__(self, *arguments, **environment):
        found = shutil.which("nats-server", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
        self._program = skip_without(found, "nats-server is not installed")
        self._arguments, self._environment = list(map(str, arguments)), os.environ | environment
        self.port = free_port()
        self.url = f"nats://127.0.0.1:{self.port}"

    def start(self):
        command = [self._program, *self._arguments, "-a", "127.0.0.1", "-p", str(self.port)]
        self._process = subprocess.Popen(command, env=self._environment, stderr=subprocess.DEVNULL)
        wait_for(self._answers)
        return self

    def stop(self, *exception):
        self._process.kill()
        self._process.wait()

    __enter__, __exit__ = start, stop

    def _answers(self):
        assert self._process.poll() is None, "nats-server would not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
