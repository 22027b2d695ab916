"""Feeds one reader with atheris. Anything but success or a clean refusal ends the run, and saves the input."""

import contextlib
import io
import os
import sys
import tempfile
import zipfile
from pathlib import Path

import atheris
import msgspec

with atheris.instrument_imports(include=["hardpoint", "hardpoint_plugins"]):
    from hardpoint import Host, MissionError
    from hardpoint.mission.mission import Mission
    from hardpoint.storage import database, rows
    from hardpoint_plugins.dcs.catalogue import Catalogue
    from hardpoint_plugins.dcs.miz import read_miz
    from hardpoint_plugins.dcs.scenario import scenario_of
    from hardpoint_plugins.milestones.records import MilestoneSettings
    from hardpoint_plugins.net import InProcessNetwork
    from hardpoint_plugins.tacview import recorder, replay  # noqa: F401 (so that atheris follows them)
    from hardpoint_plugins.world.plugin import WorldSettings
    from hardpoint_plugins.world.terrain.srtm import read_tiles

from support import ROOT, Rig

SECONDS = int(os.environ.get("HARDPOINT_FUZZ_SECONDS", "300"))


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def mission(rig):
    def read(data):
        rig.write("mission.toml", data)
        loaded = Mission(rig.folder, [], [])
        loaded.check_mod_roots()
        loaded.settings("world", WorldSettings), loaded.settings("milestones", MilestoneSettings)

    text = (ROOT / "examples/convoy/mission.toml").read_text().replace('mods = ["mods", ', "mods = []\n# ")
    return read, [
        text.encode(),
        text.encode("utf-16"),
        b'[[milestones.entries]]\nname = "a"\nat = 1\n[host.mod_limits.a]\nframe_ms = 5',
    ]


def mod(rig):
    """A manifest, then a Lua script, through a running host."""
    host = rig.host = Host.open(rig.folder, watch=False, persist=False, settings={"host.limits.start_seconds": 0.05})

    def read(data):
        manifest, _, script = data.partition(b"@@")
        rig.write("mods/m/mod.toml", manifest)
        rig.write("mods/m/main.lua", script)
        host.reload()
        host.step(0.05)

    script = b'local hp = require("hardpoint") hp.state.a = {1, "x"} hp.use("designations").publish("d", 1688, {x=1, z=2}) print(hp.settings.a)'
    return read, [
        b'version = "1.2"\nlua = "5.4"\noptional = { x = ">=2" }\n[settings]\na = [1]\nb = { c = "" }@@' + script,
        b"@@" + script,
    ]


def miz(rig):
    catalogue = Catalogue(None, len)

    def read(data):
        path = rig.write("m.miz", data if data.startswith(b"PK") else zipped("mission", data))
        scenario_of(read_miz(path), "m.miz", catalogue, len)

    text = b'mission={theatre="Syria",triggers={zones={{name="z",x=1,y=2,type=2,verticies={{x=0,y=0}}}}},coalition={red={country={{plane={group={{name="g",route={points={{x=0,y=0,type="Land"},{x=1,y=1,speed=2}}},units={{name="u",x=0,y=0,alt=9,skill="Client"}}}}}}}}}}'
    return read, [text, zipped("mission", text)]


def tile(rig):
    def read(data):
        whole = (data * (2_884_802 // len(data) + 1))[:2_884_802] if data[:1] == b"\x80" else data
        read_tiles([rig.write("N44W072.hgt", whole)]).as_grid()

    return read, [b"\x80\0\0\1", zipped("N44W072.hgt", bytes(2_884_802)), zipped("a.hgt", b"x")]


def packet(rig):
    network = InProcessNetwork()
    host = rig.host = Host.open(rig.folder, watch=False, plugins={"link": network.plugin()})
    host.use("milestones").define([{"name": "a", "at": 5}])
    port = network.connect(2)

    def read(data):
        port.peer = port.peer % 254 + 2
        port.send(data)
        host.step(0.05)
        assert host.failures == 0

    topics = [
        ["net", ["a.b", {"k": [1.5]}]],
        ["designations", [1, "d", 1688, [1.0, 2.0, 3.0], "m", "t", 0]],
        ["designations", [2, "d", "removed"]],
        ["milestones", [9.0, "a", 5.0, b"1234"]],
    ]
    return read, [msgspec.msgpack.encode([1, b"run", number, 1.0, 0, [topic]]) for number, topic in enumerate(topics)]


def state(rig):
    file = rig.folder / "state.sqlite"
    database.create(file, {"m": rows.Row(1, rows.encode({"a": [1, "\udcff"], 2: {}}))})

    def read(data):
        file.write_bytes(data)
        database.refuse_if_newer(file)
        with contextlib.suppress(database.Damaged):
            for row in database.read(file).values():
                rows.decode(row.data)

    return read, [file.read_bytes()]


def acmi(rig):
    """Played, and recorded again."""

    def read(data):
        (rig.folder / "out.acmi").unlink(missing_ok=True)
        settings = {"tacview.record": "out.acmi", "host.tick_rate": 1}
        with Host.open(rig.write("a.acmi", data), settings=settings, watch=False) as host:
            host.advance(5)
            assert host.failures == 0

    text = b"FileType=text/acmi/tacview\nFileVersion=2.2\n0,ReferenceLongitude=3,ReferenceLatitude=40\n#0\n1,T=1|2|3|4|5|6|7|8|9,Type=Air,Pilot=a\\,b\\\nc,Color=Red,RadarRange=9\n2,T=1|2.1|3,Type=Sea\n#2\n1,T=1.1|2||900|80\n0,Event=Destroyed|2|\n#1\n-1\n"
    return read, [text, zipped("a.acmi", text)]


def fuzz(name, folder):
    read, seeds = globals()[name](Rig(folder / "mission"))
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)

    def one(data):
        with contextlib.suppress(MissionError):
            read(data)

    memory = 16_000 if name == "tile" else 4000  # this reader grows under atheris, though not without it
    flags = [f"-max_total_time={SECONDS}", "-max_len=16384", "-timeout=60", f"-rss_limit_mb={memory}", "-seed=1"]
    atheris.Setup([sys.argv[0], str(corpus), *flags, f"-artifact_prefix={tempfile.gettempdir()}/fuzz-{name}-"], one)
    atheris.Fuzz()


if __name__ == "__main__":
    fuzz(sys.argv[1], Path(sys.argv[2]))
