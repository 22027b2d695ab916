import asyncio
import json
import multiprocessing
import random
import time

import aiohttp
from measure import duration, met, percentile, spread, timed

from hardpoint import Host
from support import unit, wait_for

FRAMES = 600


def clients(url):
    """Fifty, in a process of their own. The first never reads."""

    async def client(session, number):
        socket = await session.ws_connect(f"{url}/ws", max_msg_size=0, decode_text=False)
        await socket.send_json({"type": "hello", "side": ["red", "blue"][number % 2], "password": "p"})
        if number == 0:
            socket._conn.transport.pause_reading()
        async for _ in socket:
            pass

    async def run():
        async with aiohttp.ClientSession() as session:
            await asyncio.gather(*(client(session, number) for number in range(50)))

    asyncio.run(run())


def units(count):
    dice = random.Random(1)

    def somewhere():
        return {"x": dice.uniform(-45_000, 45_000), "z": dice.uniform(-45_000, 45_000)}

    return [
        unit(
            f"U{i}",
            ["red", "blue"][i % 2],
            **somewhere(),
            route=[somewhere()],
            detection_range=40_000 * (i < 40),
            **({"kind": "plane", "y": 3000} if i % 5 == 0 else {}),
        )
        for i in range(count)
    ]


def frames(rig, count, picture):
    """Whole frames, in real time, and the console's own account of its share of them and of its views."""
    told, settings = [], {"world.units": units(count), "world.terrain": {"hills": 400}, "picture": picture}
    settings["console"] = {"port": 0, "passwords": {"red": "p", "blue": "p"}}
    with Host.open(rig.folder, settings=settings, watch=False, real_time=True, tell=told.append) as host:
        wait_for(lambda: told, lambda: host.step(0), seconds=90)
        url, token = told[0].removeprefix("Console: ").split("/#token=")
        crowd = multiprocessing.get_context("spawn").Process(target=clients, args=(url,), daemon=True)
        crowd.start()
        host.run(3)
        samples = []
        for _ in range(FRAMES):
            time.sleep(0.05)
            samples.append(timed(host.step, 0.05))

        async def stats():
            async with aiohttp.request(
                "GET", f"{url}/api/stats", headers={"Authorization": f"Bearer {token}"}
            ) as reply:
                return json.loads(await reply.read())

        async def stats_while_stepping():
            asking = asyncio.create_task(stats())
            while not asking.done():
                await asyncio.sleep(0.05)
                host.step(0)
            return asking.result()

        figures = asyncio.run(stats_while_stepping())
        crowd.kill()
    assert figures["clients"] >= 49, figures
    return (
        samples,
        figures["timings"]["frame_blocking"],
        sum(view["computed"] for view in figures["views"]),
        sum(view["skipped"] for view in figures["views"]),
    )


def bench_picture_frames(rig):
    for count in (2000, 20_000):
        each_second = {"update_time": 1, "minimum_frame_update": 0.05, "max_loop_unit": count // 20}
        for pace, picture in (("at the defaults", {}), ("all refreshed each second", each_second)):
            samples, blocking, computed, skipped = frames(rig, count, picture)
            work = f"the picture's share of a frame with {count:,} moving units, 40 radars and 50 clients, one stalled, {pace} ({computed} views computed, {skipped} skipped)"
            worst = blocking["p99_ms"] / 1000
            yield (
                work,
                duration(blocking["median_ms"] / 1000),
                f"the whole frame: {spread(samples)}, 99% within {duration(percentile(samples, 0.99))}",
                f"99% within {duration(worst)}",
                *(("under 1 ms", met(worst < 0.001)) if count == 2000 else ("", "")),
            )
