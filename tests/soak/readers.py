"""What is fuzzed. Each takes a rig, and gives a function that reads bytes, and the inputs to begin with."""

import contextlib
import io
import zipfile

import msgspec
import zstandard

from hardpoint import Host, MissionError
from hardpoint.journal import layout
from hardpoint.journal.reader import Reader
from hardpoint.mission.mission import Mission
from hardpoint.storage import database
from hardpoint_plugins.dcs.catalogue.types import Catalogue
from hardpoint_plugins.dcs.miz.mission_file import MissionFile
from hardpoint_plugins.dcs.miz.scenario import scenario_of
from hardpoint_plugins.milestones.records import MilestoneSettings
from hardpoint_plugins.net import InProcessNetwork
from hardpoint_plugins.tacview import recorder, replay  # noqa: F401 (so that atheris follows them)
from hardpoint_plugins.world.settings import WorldSettings
from hardpoint_plugins.world.terrain.srtm import read_tiles
from support import ROOT, row_of, state_in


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
        scenario_of(MissionFile(len).read(path), "m.miz", catalogue)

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
        ["milestones", [9.0, "a", 5.0, b"1234", 0, b"5678", [[1, 2.0, 2]], 9.0, True, 0.0]],
        ["milestone times", [0, [[1, 0, [[2, 2.0, 2.0, 1, 1, {"unit": "U"}, [["spawn", "U"]]]]]]]],
        ["milestone memory", [0, b"5678", "a", [0.5, {1: 2.0}, {1: 2.0}, {1: {"unit": "U"}}]]],
    ]
    return read, [msgspec.msgpack.encode([1, b"run", number, 1.0, 0, [topic]]) for number, topic in enumerate(topics)]


def state(rig):
    file = rig.folder / "state.sqlite"
    database.create(file, {"m": row_of({"a": [1, "\udcff"], 2: {}})})

    def read(data):
        file.write_bytes(data)
        database.refuse_if_newer(file)
        with contextlib.suppress(database.Damaged):
            for row in database.read(file).values():
                state_in(row)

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


def journal(rig):
    """As a whole file, and as one block and one record with true checksums, which chance would never give."""
    start = layout.MAGIC + layout.NUMBER.pack(layout.FORMAT)

    def stream(*records):
        return zstandard.compress(b"".join(layout.NUMBER.pack(len(each)) + each for each in records))

    def read(data):
        for content in (data, start + layout.block(data), start + layout.block(stream(b"\x80", data))):
            with contextlib.suppress(MissionError):
                list(Reader(rig.write("a.journal", content)))

    record = msgspec.msgpack.encode([1, {"a": [1.5, b"b", None]}])
    return read, [record, stream(b"\x80", record), start + layout.block(stream(b"\x80", record)) + layout.block(b"")]


READERS = {each.__name__: each for each in (mission, mod, miz, tile, packet, state, acmi, journal)}
