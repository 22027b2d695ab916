"""Several hosts for tests: simulated, or real processes on a real NATS server."""

import os
import shutil
import socket
import subprocess

from hardpoint_plugins.net import InProcessNetwork
from hardpoint_plugins.simulate import PeerPlan, Simulation
from support import skip_without, wait_for

SHIP = 'world.units=[{name="Ship", side="blue", kind="ship", position={x=0, z=0}}]'


def simulate(rig, *plans, settings=(), drift=0, seed=0, **network):
    plans = [PeerPlan(*plan) if isinstance(plan, tuple) else PeerPlan(plan) for plan in plans]
    network = InProcessNetwork(seed, **network)
    return Simulation(
        rig.folder, plans, network, drift=drift, seed=seed, settings=[SHIP, *settings], listeners=[rig.seen.append]
    )


def seen_by(rig, peer, event):
    return [each for each in rig.seen if each.peer == peer and each.event == event]


class NatsServer:
    def __init__(self, *arguments, **environment):
        found = shutil.which("nats-server", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
        self._program = skip_without(found, "nats-server is not installed")
        self._arguments, self._environment = list(map(str, arguments)), os.environ | environment
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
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
