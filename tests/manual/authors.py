"""What the README and the pages for mod authors and mission scripters need in order to run."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import tomllib
import types
from importlib.metadata import EntryPoint
from unittest import mock

from hardpoint import Host, hookimpl
from hardpoint_plugins.world import Point, UnitSpec, facts
from manual.reader import MISSION, Page, block
from support import ROOT, Process, hardpoint, unit, wait_for


def counts_a_laser(reader):
    game = reader.play()
    game.spawn(unit("Truck", x=10))
    assert game.state("counter") == {"seen": 1}


def start_the_demo(reader):
    """dev.py is given this environment as one that it has already set up."""
    venv = reader.folder / "venv"
    reader.write("venv/bin/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n').chmod(0o755)
    shutil.copy(ROOT / "pyproject.toml", venv / "installed..toml")
    command = [sys.executable, ROOT / "dev.py", "demo", "--fast", "--for", "120"]
    output = subprocess.check_output(command, env=os.environ | {"HARDPOINT_VENV": str(venv)}, text=True, timeout=120)
    assert "Lead tank" in output
    assert "destroyed" in output


def copy_jtac(to):
    return lambda reader: shutil.copytree(ROOT / "mods/jtac", reader.folder / to)


def logs_within(seconds, line):
    def check(reader):
        reader.game.advance(seconds)
        assert line in reader.game.logs()

    return check


# The guide for mission scripters


def wins_after_three_kills(reader):
    reader.command("hardpoint ctl milestone Kill")
    hardpoint("ctl", "milestone", "Kill", cwd=reader.folder)  # the run may end before it has answered
    wait_for(lambda: "the mission has ended: won" in (reader.folder / "run.txt").read_text(encoding="utf-8"))


def takes_either_path(reader):
    assert {reader.play(seed=seed).run_until("mission_ended").outcome for seed in (0, 1)} == {"lost", "peace"}


# Mods


def greets_and_counts(reader):
    game = reader.play()
    game.destroy("Tank")
    assert game.messages() == ["Welcome!", "Losses: 1"]


def keeps_a_beacon_as_long_as_its_caller(reader):
    reader.write("sample/main.lua", 'local hp = require("hardpoint")\n' + block("mods.md", "hp.provide"))
    game = reader.play(mods=["sample", {"user.lua": 'require("hardpoint").use("beacons").add("home", 1)'}])
    game.reload("user")
    assert game.use("beacons").get("home") == 1
    game.reload("user", "return")
    assert game.use("beacons").get("home") is None


def flies_the_missile(reader):
    assert 250 < reader.game.state("sample")["missile"]["x"] < 301


def migrate_a_saved_state(reader, text):
    for source in ("hp.state.count = 3", text):
        reader.write("mods/stats/main.lua", 'local hp = require("hardpoint")\n' + source)
        with Host.open(reader.folder, watch=False) as host:
            state = host.state("stats")
    assert state == {"kills": 3}


def restore_the_state(reader, text):
    states = []
    for line in text.splitlines():
        reader.command(line)
        states.append(json.loads(re.search(r"\{.*\}", reader.command("hardpoint state show stats"), re.S)[0]))
    assert states == [{"kills": 3}, {"count": 3}, {}]


def reads_the_briefing(reader):
    reader.write("mods/briefing.txt", "Hold the bridge.")
    game = reader.play()
    game.advance(1)
    assert "Hold the bridge." in game.messages()


# Players

PLAYERS = (
    MISSION
    + """
[[world.units]]
name = "Tomcat"
side = "blue"
kind = "plane"
position = { x = 0, z = 0 }
seat = true

[[world.zones]]
name = "Red base"
x = 0
z = 0
radius = 10
"""
)
SHOP = """
local hp = require("hardpoint")
hp.on("economy.bought", function(event) hp.use("economy").pay(event.player, -5) end)
"""


def lights_smoke(reader):
    reader.game.click("Pilot", "Support/Smoke")
    assert (len(reader.game.marks("Pilot")), reader.game.messages("Pilot")) == (1, ["Smoke is out."])


def shows_only_the_score(reader):
    assert reader.game.panels("Pilot") == ["Red 3 : 1 Blue"]


def answers_the_command(reader):
    reader.game.say("Pilot", "-code 1511")
    assert reader.game.messages("Pilot") == ["Your code is now 1511"]


def refuses_the_pilot(reader):
    assert not reader.game.attempt("Pilot", "dig", {"position": {"x": 0, "z": 0}})
    assert not reader.game.join("Pilot", "Tomcat")


def rewards_gold(reader):
    dig = {"player": "Pilot", "node": "default:stone_with_gold", "position": {"x": 0, "y": 0, "z": 0}}
    reader.game.reply("luanti.give", 3)
    reader.game.emit("luanti.node_dug", dig)
    logs_within(1, "Pilot got 3")(reader)


# Testing


def start_a_replay(reader):
    replay = Process(
        reader.folder, "night.journal", "--paused", "--set", "console.port=0", verb="replay", cwd=reader.folder
    )
    reader.running.enter_context(replay)
    wait_for(lambda: "#token=" in replay.output(), seconds=60)


# Missions


def move_beside_a_shared_mod(reader):
    copy_jtac("shared/jtac")(reader)
    reader.folder /= "mission"
    (reader.folder / "mods").mkdir(parents=True)


def check_a_misspelt_setting(reader, text):
    right = (reader.folder / "mission.toml").read_text(encoding="utf-8")
    command, _, shown = text.removeprefix("$ ").partition("\n")
    reader.write("mission.toml", right.replace("code =", "cod ="))
    reader.command(command, status=1)
    reader.shows(shown)
    reader.write("mission.toml", right)


def is_among_the_events(reader, text):
    reader.command("hardpoint run . --fast --for 1 --events events.jsonl")
    assert json.loads(text) in map(json.loads, (reader.folder / "events.jsonl").read_text().splitlines())


# Milestones


def start_after_two_kills(reader):
    source = 'local world = require("hardpoint").use("world") world.set_flag("kills", 2) world.destroy("Tank")'
    reader.write("mods/kills.lua", source)
    reader.command("hardpoint run .")


def gets_dark(reader):
    reader.game.reach("Dusk")
    assert (reader.game.use("milestones").time(), reader.game.logs()) == (1800, ["It is getting dark."])


# Plugins


def defined_by(words):
    module = types.ModuleType(__name__)  # a record's annotations are looked up in a module that exists
    exec(block("plugins.md", words), vars(module))
    return module


def open_with(reader, plugin, **options):
    return Host.open(reader.folder, plugins={"mine": plugin}, watch=False, persist=False, **options)


def embed(reader, text):
    clone, printed = reader.folder / "clone", []
    for folder in ("examples/convoy", "mods"):
        shutil.copytree(ROOT / folder, clone / folder, ignore=shutil.ignore_patterns(".*"))
    with contextlib.chdir(clone):
        exec(text, {"print": printed.append})
    assert printed == ["blue"]


def scores_a_death(reader, plugin):
    with open_with(reader, plugin) as host:
        scored = []
        host.on("scored", scored.append)
        host.use("world").destroy("Tank")
    assert [each.unit for each in scored] == ["Tank"]


def load_the_plugin(reader, text):
    scores_a_death(reader, defined_by("class Score:").Score)


def load_the_entry_point(reader, text):
    ((name, value),) = tomllib.loads(text)["project"]["entry-points"]["hardpoint"].items()
    with mock.patch.dict(sys.modules, my_package=defined_by("class Score:")):
        plugin = EntryPoint(name, value, "hardpoint").load()
    scores_a_death(reader, plugin)


def receive_a_reading(reader, text):
    readings = []

    class Plugin:
        @hookimpl
        def on_start(self, hp):
            exec(text, {"hp": hp, "threading": threading, "receive": readings.append, "read_the_sensor": lambda: 1.5})

    with open_with(reader, Plugin) as host:
        assert wait_for(lambda: readings, lambda: host.step(0.05)) == [1.5]


def obey_an_order(reader, text):
    coming = [facts.Appeared(UnitSpec(name="Cow", side="red", kind="vehicle", position=Point(x=0, z=0)))]

    class Peopled(defined_by("class Referee").Referee):
        def advance(self, tell):
            while coming:
                tell(coming.pop())
            super().advance(tell)

    class Plugin:
        @hookimpl
        def open_world_source(self, source):
            return Peopled()

    with open_with(reader, Plugin, settings={"world.source": "mine://", "world.allow": {"*": "all"}}) as host:
        host.advance(1)
        host.use("world").destroy("Cow")
        host.advance(1)
        assert host.use("world").is_dead("Cow")


def send_a_message(reader, text):
    senders = []

    class Plugin:
        requires = ("world", "ui")

        @hookimpl
        def on_start(self, hp):
            senders.append(defined_by("class Chat").Chat(hp))

    with open_with(reader, Plugin) as host:
        host.use("ui").message("Hello", {"side": "blue"})
        assert list(senders[0].commands()) == [("chat", "blue", None, "Hello")]


PAGES = {
    "README.md": Page(after={"dev.py demo": start_the_demo, "# mods/counter.py": counts_a_laser}, slow=True),
    "guide-mod-authors.md": Page(slow=True),
    "guide-mission-scripters.md": Page(
        after={"ctl milestone": wins_after_three_kills, "Envoy": takes_either_path},
        slow=True,
    ),
    "mods.md": Page(
        files={"mods/stats/main.lua": ""},
        after={
            "mods/greeter.py": greets_and_counts,
            "hp.provide": keeps_a_beacon_as_long_as_its_caller,
            "hp.system": flies_the_missile,
            "hp.background": reads_the_briefing,
        },
        instead={"hp.migrate": migrate_a_saved_state, "state restore": restore_the_state},
    ),
    "world.md": Page(
        after={
            "add_zone": logs_within(80, "Hawk entered Bridge"),
            "Hellfire": logs_within(10, "Hawk destroyed Tank"),
            "recon_scan": logs_within(1, "Pilot sees 1"),
        },
    ),
    "players.md": Page(
        files={"mission.toml": PLAYERS},
        before={"test_a_purchase": lambda reader: reader.write("mods/shop.lua", SHOP)},
        after={
            "Support/Smoke": lights_smoke,
            "ui.panel": shows_only_the_score,
            "ui.command": answers_the_command,
            "world.forbid": refuses_the_pilot,
            "node_dug": rewards_gold,
        },
        elsewhere={"hardpoint.offer": "tests/plugins/dcs/test_declared.py::test_the_manuals_script_answers_a_call"},
    ),
    "testing.md": Page(before={"test_jtac.py": copy_jtac("mods/jtac"), "ctl pause": start_a_replay}, slow=True),
    "missions.md": Page(
        before={"Convoy strike": move_beside_a_shared_mod},
        instead={"$ hardpoint check": check_a_misspelt_setting, "mod_started": is_among_the_events},
        slow=True,
    ),
    "milestones.md": Page(before={"ctl why": start_after_two_kills}, after={"Dusk": gets_dark}, slow=True),
    "plugins.md": Page(
        instead={
            "Host.open": embed,
            "class Score:": load_the_plugin,
            "entry-points": load_the_entry_point,
            "hp.inlet": receive_a_reading,
            "class Referee": obey_an_order,
            "class Chat": send_a_message,
        }
    ),
}
