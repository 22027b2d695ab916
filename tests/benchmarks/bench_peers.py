import asyncio
import random
import statistics
import subprocess
import sys
import time

import nats
from measure import duration, met, quiet_host, spread

from peers import NatsServer, simulate
from support import ROOT, point, wait_for

LISTENER = """
import time
@hookimpl
def on_designation_published(hp, event):
    print("delay", time.time() - float(event.designator), flush=True)
"""
BARE_LISTENER = """
import asyncio, sys, time, nats
async def main():
    client = await nats.connect(sys.argv[1])
    subscription = await client.subscribe("bare")
    await client.flush()
    print("ready", flush=True)
    async for message in subscription.messages:
        print("delay", time.time() - float(message.data), flush=True)
asyncio.run(main())
"""
SAMPLES = 100


def bench_traffic(rig):
    rig.mod("a.lua", 'hp.use("designations").lase("laser " .. hp.use("commander").me(), 1688, "Ship")')
    rig.write("mission.toml", '[[milestones.entries]]\nname = "end"\nat = 500')

    def traffic(peers):
        with simulate(rig, *range(1, peers + 1), delay=0.05) as simulation:
            simulation.run_until(5)
            net = simulation.hosts[1].use("net")
            before = net.stats()
            simulation.run_until(35)
            return (net.stats().bytes_sent - before.bytes_sent) / 30, (
                net.stats().bytes_received - before.bytes_received
            ) / 30

    (sent, received), (few, _) = traffic(64), traffic(4)
    work = "bytes per peer per second, with 64 peers that each hold a laser"
    yield (
        work,
        f"{sent:.0f} sent, {received:,.0f} received",
        f"with 4 peers: {few:.0f} sent",
        f"{sent / few:.2f} times",
        "",
        "",
    )


def delays(command, send):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as listener:
        try:
            listener.stdout.readline()
            send()
            lines = (line for line in listener.stdout if line.startswith("delay"))
            return [float(next(lines).split()[1]) for _ in range(SAMPLES)]
        finally:
            listener.kill()


def bench_designation_delay(rig):
    dice, mod = random.Random(1), rig.write("listener.py", "from hardpoint import hookimpl" + LISTENER)
    with NatsServer() as server:
        host = quiet_host(rig, {"net.url": server.url})

        def publish():
            wait_for(lambda: len(host.use("net").peers()) == 2, lambda: host.step(0.01))
            for _ in range(SAMPLES):
                time.sleep(dice.uniform(0.02, 0.07))
                host.use("designations").publish(str(time.time()), 1688, point(0, 0, 0))
                host.step(0.05)

        async def publish_bare():
            client = await nats.connect(server.url)
            for _ in range(SAMPLES):
                await asyncio.sleep(0.02)
                await client.publish("bare", str(time.time()).encode())
            await client.close()

        flags = ["--mods", mod, "--set", f"net.url={server.url}", "--set", "net.id=2"]
        ours = delays([sys.executable, "-m", "hardpoint", "run", rig.folder, *flags], publish)
        bare = delays([sys.executable, "-c", BARE_LISTENER, server.url], lambda: asyncio.run(publish_bare()))
        host.close()
    more, worst = statistics.median(ours) - statistics.median(bare), max(ours) - statistics.median(bare)
    result = f"{duration(more)} more; the slowest {duration(worst)} more"
    yield (
        "a designation to another process's handler, over loopback NATS",
        spread(ours),
        f"a bare nats-py message: {spread(bare)}",
        result,
        "at most one tick (50 ms) more",
        met(more <= 0.05),
    )
