"""The stand-in game as a process, with the hook installed as a user would install it."""

import json
import shutil
import socket
import subprocess

from hardpoint_plugins.dcs.link.hook_file import HookFile
from ports import free_port
from support import ROOT, skip_without


def as_lua(value):
    if isinstance(value, dict):
        return "{" + ",".join(f"[{as_lua(key)}]={as_lua(each)}" for key, each in value.items()) + "}"
    if isinstance(value, str):
        return '"' + "".join(f"\\{byte:03}" for byte in value.encode()) + '"'
    return "nil" if value is None else json.dumps(value)


class DcsServer:
    def __init__(self, folder):
        self.folder = folder / "Saved Games" / "DCS"
        self.folder.mkdir(parents=True)
        self.port, self.secret, _ = HookFile(self.folder).install(free_port())
        self.settings = {
            "world.source": f"dcs://127.0.0.1:{self.port}",
            "dcs.secret": self.secret,
            "dcs.terrain_radius": 0,
        }
        self._process = None

    def start(self, table="DCS"):
        lua = skip_without(shutil.which("lua5.1"), "needs lua5.1, LuaSocket and lua-cjson")
        self._process = subprocess.Popen(
            [lua, ROOT / "tests/stand_in/server.lua", self.folder, table], stdout=subprocess.PIPE
        )
        with socket.create_connection(("127.0.0.1", int(self._process.stdout.readline())), timeout=20) as control:
            self._control = control.makefile("rwb")

    def stop(self):
        if self._process:
            self._control.close()
            self._process.kill()
            self._process.communicate()
        self._process = None

    def run(self, code):
        self._control.write(code.replace("\n", " ").encode() + b"\n")
        self._control.flush()
        reply = json.loads(self._control.readline())
        assert reply["worked"], reply
        return reply.get("result")

    def call(self, function, *arguments):
        return self.run(f"return {function}({','.join(map(as_lua, arguments))})")

    def spawn(self, name, x=0, z=0, **more):
        self.call("spawn", {"name": name, "x": x, "z": z, **more})

    def marks(self):
        return list(dict(self.run("return marks")).values())

    def spots(self):
        return list(dict(self.run("return spots")).values())

    def menu(self):
        return [item["path"] for item in self.run("return menus")]

    def drawn(self):
        return len(self.marks()), len(self.spots()), len(self.menu())
