"""Real-time runs against real servers replay elsewhere, with the same events and no network."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

from dcs_server import DcsServer
from luanti_client import joined
from luanti_server import LuantiServer
from peers import NatsServer
from support import Process, Rig, wait_for
from web_server import WebServer

pytestmark = pytest.mark.slow

HERALD = """
    hp.use("ui").menu("Report", function(player)
      hp.log(("clicked by %s at %.3f, rolling %f"):format(player, hp.wall_time(), hp.random()))
      hp.use("net").broadcast("herald.clicked", { player = player })
    end, { order = 1 })
    hp.on("chat", function(line)
      hp.use("http").request({ url = hp.settings.webhook, json = { said = line.text } }, function(response)
        hp.log("posted " .. response.status .. response.body)
      end)
    end)
"""
# Windows cannot send Ctrl-C to one process, so the run gives itself one when a file appears.
STOPPABLE = """
import os, runpy, signal, threading, time
def stop_when_asked():
    while not os.path.exists(os.environ["STOP_FILE"]):
        time.sleep(0.05)
    signal.raise_signal(signal.SIGINT)
if "HARDPOINT_SUPERVISOR" not in os.environ:  # the host runs this too, and its own signal could come at any time
    threading.Thread(target=stop_when_asked, daemon=True).start()
runpy.run_module("hardpoint", run_name="__main__")
"""
OFFLINE = """
import os, runpy, sys
def refuse(event, args):
    if event in ("socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo"):
        print(event, args, file=sys.__stderr__, flush=True)
        os._exit(9)
sys.addaudithook(refuse)
runpy.run_module("hardpoint", run_name="__main__")
"""


class Night:
    """One recorded `hardpoint run`, with its console and its webhook."""

    def __init__(self, running, folder, settings):
        self.rig, self.web = Rig(folder / "server"), running.enter_context(WebServer())
        self.folder, self.journal = folder, folder / "night.journal"
        self.rig.mod("herald.lua", HERALD)
        self.rig.mod("ticker.py", "@hookimpl\ndef on_start(hp):\n    hp.every(0.2, lambda: hp.emit('ticker.beat'))")
        self.rig.write(
            "mission.toml", f'[herald]\nwebhook = "{self.web.url}/hook"\n[http.allow]\nherald = ["{self.web.name}"]'
        )
        flags = [part for key, value in {**settings, "console.port": 0}.items() for part in ("--set", f"{key}={value}")]
        options = {
            "program": [sys.executable, "-c", STOPPABLE],
            "env": os.environ | {"STOP_FILE": str(folder / "stop")},
        }
        self.run = running.enter_context(Process(folder, self.rig.folder, "--journal", self.journal, *flags, **options))

    def post(self, route, **body):
        wait_for(lambda: "#token=" in self.run.output(), seconds=60)
        url, token = self.run.output().split("Console: ")[1].split()[0].split("/#token=")
        headers = {"Authorization": f"Bearer {token}"}
        request = urllib.request.Request(f"{url}/api/{route}", json.dumps(body).encode(), headers)
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30).close()

    def logged(self, words):
        return any(words in each["data"]["text"] for each in self.run.events("log"))

    def reload_and_disable(self):
        wait_for(lambda: self.logged("clicked by") and self.logged("posted 200"))
        self.rig.mod("herald.lua", HERALD + '    hp.log("second version")')
        self.run.wait_for("mod_reloaded", mod="herald")
        self.post("mods/ticker/disable")
        self.run.wait_for("mod_stopped", mod="ticker")

    def check_replay(self):
        (self.folder / "stop").touch()
        assert self.run.popen.wait(30) == 0, self.run.output()
        assert self.run.events("mod_failed") == []
        shutil.rmtree(self.rig.folder)
        (desk := self.folder / "desk").mkdir()
        self.journal.rename(desk / "night.journal")
        command = [sys.executable, "-c", OFFLINE, "replay", "night.journal", "--diff", "--events", "again.jsonl"]
        result = subprocess.run(command, cwd=desk, capture_output=True, encoding="locale", timeout=120)
        assert result.returncode == 0, result.stdout + result.stderr
        assert (desk / "again.jsonl").read_bytes() == (self.folder / "run.jsonl").read_bytes()
        assert "no longer matched" not in result.stdout
        assert len(self.web.seen) == 1


@pytest.fixture
def running():
    with contextlib.ExitStack() as stack:
        yield stack


def test_a_night_on_dcs(running, tmp_path, monkeypatch):
    monkeypatch.setenv("HARDPOINT_CACHE_DIR", str(tmp_path / "cache"))  # or other tests would get this ground
    server = DcsServer(tmp_path)
    running.callback(server.stop)
    server.start()
    server.call("finish_loading")
    server.spawn("Hawk", y=600, side=2, category=1, type="OH-58D", player="Pilot")
    server.spawn("Truck", x=900)
    night = Night(running, tmp_path, server.settings | {"dcs.terrain_radius": 100})
    wait_for(lambda: server.call("click", "Hawk", "Report"), seconds=60)
    server.call("chat", "Pilot", 2, "tally ho")
    server.call("kill", "Truck")
    night.run.wait_for("unit_destroyed", unit="Truck")
    night.reload_and_disable()
    night.check_replay()


def test_a_night_on_luanti(running, tmp_path):
    server = LuantiServer(tmp_path / "luanti")
    running.callback(server.stop)
    server.start()
    night = Night(running, tmp_path, server.settings)
    with joined(server, "Ann", {"fps_max": 4, "viewing_range": 20}):
        night.run.wait_for("player_joined", seconds=60, player="Ann")
        server.lua('for _, hear in ipairs(core.registered_on_chat_messages) do hear("Ann", "hello") end')
        press = """
            core.registered_chatcommands.hp.func("Ann", "")
            local fields = { ["entry_" .. core.sha1(core.write_json({ "Report" }))] = "" }
            for _, hear in ipairs(core.registered_on_player_receive_fields) do
              hear(core.get_player_by_name("Ann"), "hardpoint:menu", fields)
            end"""
        wait_for(lambda: night.logged("clicked by"), lambda: server.lua(press))
    night.reload_and_disable()
    night.check_replay()


def test_a_night_of_two_peers_on_nats(running, tmp_path):
    server = running.enter_context(NatsServer())
    ship = '[{name="Ship", side="blue", kind="ship", player="Ann", position={x=0, z=0}}]'
    nights = [
        Night(running, tmp_path / str(id), {"net.url": server.url, "net.id": id, "world.units": ship}) for id in (1, 2)
    ]
    for night in nights:
        night.run.wait_for("peer_joined", seconds=60)
    for night in nights:
        night.post("click", player="Ann", path=["Report"])
        night.post("mods/herald/eval", code='hp.use("picture").say("Ann", "ahoy")')
    for night in nights:
        night.run.wait_for("herald.clicked")
        night.reload_and_disable()
    for night in nights:
        night.check_replay()


def test_a_night_with_lines_cut_off_at_the_prompt(running, tmp_path):
    ship = '[{name="Ship", side="blue", kind="ship", player="Ann", position={x=0, z=0}}]'
    night = Night(running, tmp_path, {"world.units": ship})
    # The second prints seldom, or a fast machine would use up the log lines that the mod may write in that second.
    for code in ("while true do end", "while true do for _ = 1, 1e6 do end print(hp.random()) end"):
        with pytest.raises(urllib.error.HTTPError, match="422") as cut:
            night.post("mods/herald/eval", code=code)
        cut.value.close()
    night.post("click", player="Ann", path=["Report"])
    night.post("mods/herald/eval", code='hp.use("picture").say("Ann", "ahoy")')
    night.reload_and_disable()
    night.check_replay()
