"""A host with its console, stepped by the test, and clients for it."""

import asyncio
import json
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import aiohttp

from support import wait_for


class Console:
    def __init__(self, rig, units, settings=(), **options):
        self.rig, told = rig, []
        usual = {
            "console.port": 0,
            "console.passwords": {"blue": "b-pass", "red": "r-pass"},
            "picture.update_time": 0.3,
        }
        self.host = rig.open(units, usual | dict(settings), real_time=True, tell=told.append, **options)
        self.until(lambda: told, seconds=90)
        self.url, self.token = told[0].removeprefix("Console: ").split("/#token=")

    def until(self, condition, seconds=20):
        return wait_for(condition, lambda: self.host.step(0.05), seconds)

    def beside(self, work, *args):
        """Frames run while `work` does."""
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work, *args)
            self.until(future.done, seconds=60)
            return future.result()

    def http(self, path, body=None, **headers):
        def call():
            data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
            request = urllib.request.Request(self.url + path, data, {"Authorization": f"Bearer {self.token}"} | headers)
            try:
                response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30)
            except urllib.error.HTTPError as error:
                response = error
            with response:
                return response.status, json.load(response)

        return self.beside(call)

    def talk(self, script):
        """Run `await script(connect)`, where `await connect(**hello)` gives a `Page`."""

        async def run():
            async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:

                async def connect(**hello):
                    page = Page(await session.ws_connect(f"{self.url}/ws", max_msg_size=0))
                    await page.send("hello", **hello)
                    return page

                return await script(connect)

        return self.beside(asyncio.run, run())


class Page:
    def __init__(self, socket):
        self.socket = socket
        self.heard = []

    async def send(self, type, **fields):
        await self.socket.send_json({"type": type, **fields})

    async def next(self, type, test=lambda message: True):
        async with asyncio.timeout(20):
            while True:
                self.heard.append(await self.socket.receive_str())
                if (message := json.loads(self.heard[-1]))["type"] == type and test(message):
                    return message
