"""Runs until the frame's end of the line closes; or, under a supervisor, for as long as that does."""

import asyncio
import contextlib
import os
import shutil
import signal
import sys
import threading
import time
from pathlib import Path

import msgspec
import psutil
from aiohttp import web

from hardpoint_plugins.console.ground_file import read_ground
from hardpoint_plugins.console.protocol import Failed, Listening, Setup
from hardpoint_plugins.console.worker.frame_line import FrameLine
from hardpoint_plugins.console.worker.heartbeat import keep_beating
from hardpoint_plugins.console.worker.hub import Hub
from hardpoint_plugins.console.worker.routes import make_app


async def _listen(runner: web.AppRunner, host: str, port: int) -> int:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError:  # the port is taken
        await web.TCPSite(runner, host, 0).start()
    return int(runner.addresses[0][1])


def _go_with(supervisor: int, setup: Setup) -> None:
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(supervisor)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.1)
    shutil.rmtree(Path(setup.ground_file).parent, ignore_errors=True)  # no host was left to do it
    os._exit(0)


async def _serve(setup: Setup) -> None:
    if setup.supervisor:
        threading.Thread(target=_go_with, args=(setup.supervisor, setup), daemon=True).start()
    terrain = read_ground(setup.ground_file)
    line = await FrameLine.connect(setup)
    hub = Hub(setup, line, terrain)
    runner = web.AppRunner(make_app(hub), access_log=None)
    await runner.setup()
    try:
        port = await _listen(runner, setup.settings.host, setup.port)
    except (OSError, UnicodeError) as error:
        line.send(Failed(f"the console cannot listen on {setup.settings.host} ({error}). Check console.host."))
        await line.read_all(lambda message: None)
        return

    async def beat() -> None:
        while True:
            line.send(Listening(port, len(hub.clients)))
            await asyncio.sleep(1)

    async def hear_each_host() -> None:
        await line.read_all(hub.hear)
        while setup.supervisor:
            hub.health.has_died = True
            await line.follow(setup)
            hub.start_over()
            await line.read_all(hub.hear)

    jobs = (hear_each_host(), beat(), hub.keep_admins_informed(), hub.keep_overlays_fresh())
    tasks = map(asyncio.create_task, (*jobs, keep_beating(hub.health, hub.clients)))
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    done.pop().result()
    os._exit(0)  # nothing here needs saving, and a stalled client must not hold the exit up


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the host decides
    if sys.platform != "win32":
        os.nice(5)
    asyncio.run(_serve(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Setup)))
