"""What the pages for server admins, and those on games and formats, need in order to run."""

import contextlib
import hmac
import json
import os
import re
import shutil
import sqlite3
import subprocess

import msgspec

from acmi import PLANE, at, recording
from dcs_missions import write_miz
from manual.reader import Page, block
from peers import NatsServer
from ports import free_port
from python_bridge import Bridge
from support import ROOT, Rig, skip_without, wait_for

WORLD, PROFILE = "~/.minetest/worlds/world", "C:/Users/you/Saved Games/DCS.dcs_serverrelease"
GAMES = {"world/world.mt": "", "profile/Config/options.lua": ""}
FLIGHT = f"""
    #0
    1,{at(0, 3000, 0)},{PLANE},Color=Blue,Pilot=Aerial-1-1
    2,{at(9000, 3000, 0)},{PLANE},Color=Blue,Pilot=Aerial-1-3
    3,{at(0, 3000, 9000)},{PLANE},Color=Red,Pilot=Aerial-2-4
    4,{at(9000, 500, 9000)},Name=Shahed
    #1
    1501,{at(20000, 3000, 0)},Type=Weapon+Missile,Color=Blue
    5,{at(0, 3000, 50)},Type=Projectile+Shell,Color=Blue
    #2
    -3
    #3
"""


def with_the_examples(reader):
    for folder in ("examples", "mods"):
        shutil.copytree(ROOT / folder, reader.folder / folder, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)


def on_a_free_port(text):
    return re.sub(r"(?<=127\.0\.0\.1:)\d+", str(free_port()), text)


def install(reader, text):
    """Into a made-up game's folder."""
    for name, content in GAMES.items():
        reader.write(name, content)
    reader.take("sh", text.replace(WORLD, "world").replace(PROFILE, "profile"))


def install_as_shown(page):
    """It must print the settings that the page shows, but for the secret."""

    def run(reader, text):
        install(reader, text)
        settings = re.search(r"\[world\].*secret = ", block(page, "the-one-that-install-printed"), re.S)[0]
        reader.shows(settings)

    return run


def curl(reader, text):
    """At the console of the page's running host."""
    skip_without(shutil.which("curl"), "curl is not installed")
    address, token = reader.console
    environment = os.environ | {"HARDPOINT_TOKEN": token, "no_proxy": "127.0.0.1"}
    line = text.replace("http://127.0.0.1:8750", address).strip() + " --fail"

    def answer():  # the console is unhealthy, and has few metrics, until it has heard of the first frame
        result = subprocess.run(line, shell=True, env=environment, capture_output=True, text=True, timeout=60)
        return result.returncode == 0 and result.stdout

    reader.output = wait_for(answer)


def note_the_console(reader):
    reader.console = re.search(r"(http://127\.0\.0\.1:\d+)/#token=(\S+)", reader.output).groups()


def run_the_convoy(reader):
    with_the_examples(reader)
    reader.command("hardpoint run examples/convoy")
    note_the_console(reader)


def has_logged(*lines, seconds=0):
    def check(reader):
        reader.game.advance(seconds)
        assert set(lines) <= set(reader.game.logs())

    return check


def install_what_was_published(reader):
    reader.write("markers/mod.toml", 'version = "2.1"')
    for mod in ("markers", "pay"):
        reader.write(f"{mod}/main.lua", "")
    reader.command("hardpoint mods add jtac --yes")
    reader.command("hardpoint mods add ./pay --yes")
    reader.shows("markers 2.1")


def write_a_mission(reader):
    write_miz(reader.folder / "mission.miz", "env.info('embedded')")


def runs_the_working_copies(reader):
    write_miz(reader.folder / "mission.miz", "env.info('embedded')", name="CTLD.lua")
    reader.write("src/CTLD.lua", r"dofile([[D:\dev\scripts\more.lua]])")
    reader.write("src/more.lua", "env.info('working copy')")
    assert "working copy" in reader.play().logs()


def runs_both_scripts(reader):
    reader.write("mods/mine/mist.lua", "mist = { tank = Unit.getByName('Tank') }")
    reader.write("mods/mine/my_script.lua", "hp.log(mist.tank:getTypeName())")
    assert "T-90" in reader.play().logs()


def corrects_the_guesses(reader):
    game = reader.play()
    game.advance(3)
    assert [(each.unit, each.by) for each in game.events("unit_destroyed")] == [("Aerial-2-4", "Aerial-1-1")]
    assert [each.by for each in game.events("weapon_fired")] == ["Aerial-1-3", "Aerial-1-1"]


def join_a_message_server(reader, text):
    passwords = {f"PEER{id}_PASSWORD": f"secret{id}" for id in (1, 2, 3)}
    server = reader.running.enter_context(NatsServer("-c", ROOT / "examples/nats-server.conf", **passwords))
    line = text.replace("nats://127.0.0.1:4222", server.url).replace("$PEER2_PASSWORD", passwords["PEER2_PASSWORD"])
    reader.take("sh", line.strip() + " --for 2")
    reader.shows("connected")


def note_the_exchange(reader, text):
    reader.exchange = [json.loads(each) for each in re.split(r"^\w+: ", text, flags=re.M)[1:]]


def start_a_link(reader, signing):
    """Posts the game's lines of the page's exchange to a host that has the page's settings."""
    settings = on_a_free_port(block("bridge-protocol.md", "bridge://"))
    port, secret = re.search(r':(\d+)".*secret = "(.*)"', settings, re.S).groups()
    first, shown, second = reader.exchange
    rig = Rig(reader.folder)
    rig.write("mission.toml", settings)

    def post(request):
        names = {"hmac": hmac, "secret": secret.encode(), "json": json.dumps(request).encode()}
        exec(signing, names)
        _, body = wait_for(lambda: (answer := Bridge(rig, int(port)).post(names["body"]))[0] != 503 and answer)
        return json.loads(body.partition(b"\n")[2])

    with rig.open() as host:
        answer = post(first)
        link = answer["commands"][0]["link"]
        assert answer["commands"][0] == shown.pop("commands")[0] | {"link": link}
        assert shown.items() <= answer.items()
        post(second | {"link": link})
        assert host.use("world").unit("Ann").player == "Ann"


def is_how_the_state_is_saved(reader, nodes):
    rig = Rig(reader.folder)
    rig.write("mods/score/mod.toml", "persist = true")
    rig.mod("score/main.lua", 'hp.state.kills, hp.state.seen = 3, { "Ann" }')
    rig.open().close()
    with contextlib.closing(sqlite3.connect(reader.folder / ".hardpoint/state.sqlite")) as file:
        (data,) = file.execute("SELECT data FROM state WHERE mod = 'score'").fetchone()
    (state, *rest), (shown, *shown_rest) = msgspec.msgpack.decode(data), json.loads(nodes)
    assert dict(zip(state[::2], state[1::2], strict=True)) == dict(zip(shown[::2], shown[1::2], strict=True))
    assert rest == shown_rest


PAGES = {
    "guide-server-admins.md": Page(
        instead={
            "luanti install": install_as_shown("guide-server-admins.md"),
            "dcs install": install,
            "luanti://": lambda reader, text: reader.save(on_a_free_port(text)),
        },
        slow=True,
    ),
    "servers.md": Page(after={"[permissions]": install_what_was_published}, instead={"--host": install}),
    "console.md": Page(
        before={"examples/convoy": with_the_examples},
        after={"examples/convoy": note_the_console, "picture": has_logged("Hawk is friend")},
        instead={"8750/health": curl, "8750/metrics": curl},
        slow=True,
    ),
    "console-api.md": Page(
        before={"curl": run_the_convoy},
        instead={"curl": curl},
        after={"curl": lambda reader: reader.shows('{"mod":{"id":"jtac"')},
        slow=True,
    ),
    "dcs-link.md": Page(instead={"dcs install": install_as_shown("dcs-link.md")}),
    "dcs.md": Page(
        before={"--for 600": write_a_mission},
        after={
            "--for 600": lambda reader: reader.shows("embedded"),
            "replace =": runs_the_working_copies,
            'api = "dcs"': runs_both_scripts,
        },
        slow=True,
    ),
    "tacview.md": Page(files={"flight.acmi": recording(FLIGHT)}, after={"corrections": corrects_the_guesses}),
    "peers.md": Page(
        before={"simulate": with_the_examples},
        after={"commander.every": has_logged("wave 1", "wave 2", seconds=120)},
        instead={"nats://": join_a_message_server},
        slow=True,
    ),
    "bridge-protocol.md": Page(instead={"game: {": note_the_exchange, "hmac.new": start_a_link}),
    "formats.md": Page(instead={"sequence": is_how_the_state_is_saved}),
}
