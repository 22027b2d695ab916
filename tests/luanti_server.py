"""The real Luanti server, on loopback and never announced, with the bridge and a flat map."""

import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

from hardpoint_plugins.luanti.mod_folder import ModFolder
from ports import free_port
from support import skip_without, wait_for

GROUND = 8.5  # the top of the flat map
MOBS_REDO = Path("/usr/share/games/minetest/mods/mobs_redo")
CONFIG = {
    "mg_name": "flat",
    "mg_flags": "nocaves,nodungeons,light,nodecorations,nobiomes,noores",
    "mgflat_spflags": "nolakes,nohills,nocaverns",
    "fixed_map_seed": 1,
    "static_spawnpoint": "0,9,0",
    "dedicated_server_step": 0.05,
    "time_speed": 0,
    "world_start_time": 12000,
    "sqlite_synchronous": 0,
    "secure.http_mods": "hardpoint",
}
PRIVATE = {"bind_address": "127.0.0.1", "ipv6_server": "false", "server_announce": "false"}
PRIVATE |= {"prometheus_listener_address": "127.0.0.1:0"}
IPV6 = {"bind_address": "::1", "ipv6_server": "true"}


def program(*names):
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/games"])
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return skip_without(found, f"{names[-1]} is not installed")


def current_server():
    """One of version 5.10 or later."""
    advice = "run `.ci/current-luanti FOLDER`, and set HARDPOINT_CURRENT_LUANTI to FOLDER/luantiserver"
    return skip_without(os.environ.get("HARDPOINT_CURRENT_LUANTI"), advice)


class LuantiServer:
    """`port` is the host's, and `game_port` the one that clients join. Change `config` and add mods before `start`."""

    def __init__(self, folder, config=(), game="minetest", is_current=False):
        self.program = current_server() if is_current else program("luantiserver", "minetestserver")
        self.folder, self.world = folder, folder / "world"
        self.world.mkdir(parents=True)
        (self.world / "world.mt").write_text(f"gameid = {game}\nbackend = sqlite3\nmod_storage_backend = sqlite3\n")
        self.port, self.secret, _ = ModFolder(self.world).install(free_port())
        self.game_port = free_port(socket.SOCK_DGRAM)
        self.config = {**CONFIG, **dict(config)}
        self.process, self.environment, self.uses_ipv6 = None, {}, False
        self.copy_mod(Path(__file__).with_name("luanti_control"))

    @property
    def settings(self):
        """What links a host to it."""
        return {"world.source": f"luanti://127.0.0.1:{self.port}", "luanti.secret": self.secret}

    @property
    def log(self):
        """All that it has printed, over every start."""
        return (self.folder / "server.log").read_text(encoding="utf-8", errors="replace")

    def add_mod(self, name, source, depends=""):
        (folder := self.world / "worldmods" / name).mkdir()
        (folder / "mod.conf").write_text(f"name = {name}\ndepends = {depends}\n")
        (folder / "init.lua").write_text(source, encoding="utf-8")

    def copy_mod(self, folder):
        skip_without(folder.is_dir(), f"{folder.name} is not installed")
        shutil.copytree(folder, self.world / "worldmods" / folder.name)

    def load_bridge_after(self, *mods):
        with (self.world / "worldmods/hardpoint/mod.conf").open("a") as file:
            file.write(f"depends = {', '.join(mods)}\n")

    def start(self):
        config = {**self.config, **PRIVATE, **(IPV6 if self.uses_ipv6 else {}), "port": self.game_port}
        (file := self.folder / "server.conf").write_text("".join(f"{key} = {config[key]}\n" for key in config))
        with (self.folder / "server.log").open("ab") as log:
            self.process = subprocess.Popen(
                [self.program, "--world", self.world, "--config", file, "--logfile", ""],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={**os.environ, "HOME": str(self.folder), **self.environment},
            )
        self.lua("true")
        return self

    def stop(self, crash=False):
        if process := self.process:
            self.process = None
            try:
                if not crash:
                    process.terminate()
                    process.wait(20)
            finally:
                process.kill()
                process.wait()

    def restart(self, crash=False):
        self.stop(crash)
        self.start()

    def lua(self, source, poke=lambda: None):
        """Runs an expression or statements in the server's next step, and gives the result. `{}` comes as None."""
        answered = self.world / "answered.json"
        answered.unlink(missing_ok=True)
        (partial := self.world / "asked.partial").write_text(source, encoding="utf-8")
        partial.replace(self.world / "asked.lua")
        wait_for(lambda: answered.exists() or self.process.poll() is not None, poke, seconds=60)
        assert answered.exists(), f"the server has stopped:\n{self.log}"
        answer = json.loads(answered.read_bytes())
        assert answer.get("ok"), answer["problem"]
        return answer.get("value")

    def load_area(self, x=0, z=0, poke=lambda: None):
        """Makes the map within 32 m of the game's x and z, and keeps that block active as if a player stood there."""
        self.lua(f"""
            local at = vector.new({x}, 9, {z})
            emerged = false
            minetest.forceload_block(at, true)
            minetest.emerge_area(vector.subtract(at, 32), vector.add(at, 32), function(_, _, left)
              emerged = left == 0
            end)""")
        wait_for(lambda: self.lua("emerged"), poke, seconds=60)
