import io
import math
import tracemalloc
import zipfile

import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st

from acmi import HEADER, PLANE, at, recording
from hardpoint import Host, MissionError
from hardpoint_plugins.tacview.acmi import blocks
from support import corpus, hardpoint


def play(rig, content, **settings):
    rig.write("flight.acmi", content)
    return rig.open(settings={"world.source": "flight.acmi", **settings}).use("world")


def place(unit):
    return unit.position.x, unit.position.y, unit.position.z


def zipped(text, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        archive.writestr("any name.txt", text)
    return data.getvalue()


def long_flight(frames):
    return recording(f"#0\n1,{at(0, 0, 0)},{PLANE},Pilot=A\n") + "".join(
        f"#{t}\n1,{at(t * t % 977, t, 0)}\n" for t in range(1, frames)
    )


@pytest.mark.parametrize(
    ("name", "summary", "units"),
    [
        ("free-flight.txt.acmi", "14 objects in 6,692 frames, over 220.92 s", 11),
        ("dogfight.zip.acmi", "760 objects in 18,863 frames, over 2,983.27 s", 8),
        ("late-clock.txt.acmi", "3 objects in 2,759 frames, over 3,037.00 s", 1),
    ],
)
def test_real_recordings_play_to_their_end(rig, name, summary, units):
    host = rig.open(settings={"world.source": str(corpus(f"acmi/{name}")), "host.tick_rate": 2})
    first = host.use("world").names()
    host.run(speed=None)
    assert rig.logs("tacview") == [f"{name} had {summary}."]
    assert len(first) + len(rig.events("unit_spawned")) == units
    assert rig.warnings() == []


def test_one_mod_lases_an_aircraft_in_the_dogfight_and_another_follows_the_spot(rig):
    rig.mod("laser.lua", 'hp.after(700, function() hp.use("designations").lase("Pod", 1688, "Aerial-1-2") end)')
    rig.mod("follower.py", "@hookimpl\ndef on_designation_published(hp, event):\n    hp.state['spot'] = event")
    host = rig.open(settings={"world.source": str(corpus("acmi/dogfight.zip.acmi"))})
    host.advance(764.55)  # the frame at 764.65, since the first is at 0.1
    hornet = host.use("world").unit("Aerial-1-2")
    assert (hornet.side, hornet.kind, hornet.type, hornet.group) == ("blue", "plane", "FA-18C_hornet", "Aerial-1")
    assert place(hornet) == pytest.approx((-56205.73, 1568.26, 104431.92), abs=0.01)
    assert (hornet.velocity.x, hornet.velocity.z, hornet.heading) == pytest.approx((29, -145, 281.3), abs=1)
    assert place(host.state("follower")["spot"]) == place(hornet)


def test_the_command_ends_with_the_recording(tmp_path):
    (file := tmp_path / "a.acmi").write_text(long_flight(3))
    result = hardpoint("run", file, "--speed", 10, "--no-console")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "Stopped at 00:02.00.")


def test_aircraft_vehicles_and_ships_are_units_and_clutter_is_not(rig):
    types = [
        "Air+FixedWing", "Rotorcraft+Air", "Ground+AntiAircraft", "Ground+Light+Human+Infantry", "Sea+Watercraft+Warship",
        "Ground+Light+Human+Air+Parachutist", "Projectile+Shell", "Weapon+Missile", "Misc+Decoy+Flare", "Navaid+Static+Bullseye", "Ground+Static+Building",
    ]  # fmt: skip
    world = play(
        rig, recording("#0\n" + "".join(f"{n},{at(0, 0, 0)},Type={each}\n" for n, each in enumerate(types, 1)))
    )
    assert [(unit.kind, set(unit.attributes)) for unit in world.units()] == [
        ("plane", {"Air", "Planes"}),
        ("helicopter", {"Air", "Helicopters"}),
        ("vehicle", {"Ground Units", "Air Defence", "Vehicles"}),
        ("vehicle", {"Ground Units", "Infantry"}),
        ("ship", {"Armed ships", "Ships"}),
    ]


@pytest.mark.parametrize(
    "save", [str.encode, zipped, lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()]
)
def test_the_formats_quirks(rig, save):
    text = recording(f"""
        // a comment
        0,Briefing=one\\
        #99 is no frame
        ffffffffffffff01,T=|||||5|20|10|7,{PLANE},Color=Blue,Coalition=Enemies,Pilot=a\\, b|c=d\\
        e
        ffffffffffffff02,{PLANE},Color=Red,Coalition=Allies
        #580036800.1234567
        3,{at(0, "-0", 0)},{PLANE},Color=Violet,Pilot=Twin
        4,{at(0, 0, 0)},{PLANE},Pilot=Twin
        0,Event=Unheard|of, with a comma
        #580036801.1234567
        FFFFFFFFFFFFFF01,T=||100||110
        ffffffffffffff02,{at(1, 2, 3)}
        0,Event=Destroyed|3|
        -4
        #580036900
        0,AuthenticationKey=0|0""")
    world, name = play(rig, save(text)), "a, b|c=d\ne"
    assert [(unit.name, unit.side) for unit in world.units()] == [
        (name, "blue"),
        ("Twin", "neutral"),
        ("Twin #4", "neutral"),
    ]
    rig.host.advance(1)
    first, late = world.units()
    assert (place(first), first.heading) == (pytest.approx((110, 100, 20)), 7)
    assert (first.velocity.x, first.velocity.y) == pytest.approx((100, 100))
    assert (late.name, late.side, place(late)) == ("F-16C #ffffffffffffff02", "red", (1, 2, 3))
    assert [(event.unit, event.reason) for event in rig.events("unit_destroyed")] == [
        ("Twin", "destroyed"),
        ("Twin #4", "removed"),
    ]
    assert rig.warnings() == []


def test_degrees_become_metres_though_the_reference_comes_late(rig):
    world = play(rig, recording(f"#0\n1,T=1|0|0,{PLANE},Pilot=A\n#1\n0,ReferenceLatitude=60\n#10\n1,T=1.01||\n#20\n"))
    rig.host.advance(10)
    assert place(world.unit("A")) == pytest.approx((0, 0, 558), abs=1)
    assert world.unit("A").heading == pytest.approx(90, abs=0.1)


def fly_far_from_london(rig, start, course):
    """At 250 m/s, with a sample every 10 s. It stops just before the third."""

    def flown(second):
        longitude, latitude, back = earth.fwd(*start, course, 250 * second)
        return f"T={longitude:.8f}|{latitude:.8f}|9000|0|0|{back + 180}"

    earth = pyproj.Geod(ellps="WGS84")
    first = f"#0\n1,T=-0.5|51.5|0,{PLANE}\n2,{flown(0)},{PLANE},Pilot=A\n"
    world = play(rig, recording(first + "".join(f"#{t}\n2,{flown(t)}\n" for t in (10, 20, 30))))
    rig.host.advance(19.8)
    return world


@pytest.mark.parametrize("course", [0, 90, 235])
@pytest.mark.parametrize("start", [(2, 49), (13.4, 52.5), (-73.8, 40.6), (179.96, 51), (174.8, -41.3), (20, 89)])
def test_with_no_map_a_unit_never_jumps_and_its_speed_is_true_or_the_cause_is_told(rig, start, course):
    world = fly_far_from_london(rig, start, course)
    before, began = world.unit("A"), rig.host.now()
    rig.host.advance(0.4)
    speed = math.hypot(before.velocity.x, before.velocity.z)
    assert world.unit("A").position.distance_to(before.position) == pytest.approx(
        speed * (rig.host.now() - began), rel=0.1
    )
    if start in ((2, 49), (13.4, 52.5)):
        assert (speed, rig.warnings()) == (pytest.approx(250, rel=0.01), [])
        assert before.heading == pytest.approx(
            math.degrees(math.atan2(before.velocity.z, before.velocity.x)) % 360, abs=0.5
        )
    else:
        assert speed > 249
        assert ["stretched" in each for each in rig.warnings()] == [True]


def test_a_recording_of_one_with_no_map_keeps_true_headings(rig):
    play(rig, recording(f"#0\n1,T=0|51|0,{PLANE}\n2,T=-74|40|900|0|0|90,{PLANE},Pilot=A\n#2\n"), **{"tacview.record": "out.acmi"})  # fmt: skip
    rig.host.run(speed=None)
    rig.host.close()
    assert "T=-74.0000000|40.0000000|900.00|0|0.00|90.00," in (rig.folder / "out.acmi").read_text()


def test_frames_play_in_the_order_of_time(rig):
    world = play(
        rig, recording(f"#9\n1,{at(9, 0, 0)}\nno good\n#0\n1,{at(0, 0, 0)},{PLANE},Pilot=A\n#5\n1,{at(5, 0, 0)}\n")
    )
    rig.host.advance(5)
    assert world.unit("A").position.x == 5
    rig.host.run(speed=None)
    assert (rig.host.now(), world.unit("A").position.x) == (9, 9)
    assert rig.warnings()[0].startswith("flight.acmi:5: ")


def test_recon_works_for_a_recorded_vehicle(rig):
    play(
        rig,
        recording(
            f"#0\n1,{at(0, 90, 0)},Type=Ground,Pilot=Scout,Color=Blue\n2,{at(900, 0, 0)},Type=Ground,Pilot=Foe,Color=Red\n"
        ),
    )
    recon = rig.host.use("recon")
    recon.toggle_layer("Scout", "ground_vehicles")
    recon.start("Scout")
    assert [target.unit for target in recon.active_scan("Scout").targets] == ["Foe"]


def test_bad_lines_are_skipped_and_counted(rig):
    bad = [
        "1,T=1|2",
        "1,T=5|5|x|5|5",
        "1,T=nan|0|0",
        "#soon",
        "zz,T=0|0|0",
        "1,Name",
        "x" * (2 * blocks.MAX_LINE_BYTES),
        "-",
    ]
    world = play(rig, recording(f"#0\n1,{at(1, 2, 3)},{PLANE},Pilot=A\n#1\n" + "\n".join(bad) + "\n#2\n"))
    rig.host.run(speed=None)
    assert place(world.unit("A")) == (1, 2, 3)
    assert [text.split(": ")[0] for text in rig.warnings()[:5]] == [f"flight.acmi:{line}" for line in range(6, 11)]
    assert rig.warnings()[5:] == ["8 bad line(s) of flight.acmi were skipped; the last was line 13."]


@pytest.mark.parametrize("save", [str.encode, zipped, lambda text: zipped(text, zipfile.ZIP_STORED)])
def test_a_truncated_recording_plays_up_to_the_cut_and_says_so(rig, save):
    data = save(long_flight(400))
    world = play(rig, data[: len(data) // 2], **{"host.tick_rate": 1})
    rig.host.run(speed=None)
    (warning,) = rig.warnings()
    assert "seems to be cut short at line" in warning
    assert 100 < rig.host.now() < 300
    assert world.unit("A").position.y == pytest.approx(rig.host.now(), abs=1)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"7z\xbc\xaf\x27\x1c", "7z archive"),
        (b"", "it is empty"),
        (b"hello", "FileType="),
        (zipped("hello"), "FileType="),
        (b"PK\x03\x04", "ends early"),
    ],
)
def test_what_is_no_recording_is_one_clear_line(rig, content, words):
    with pytest.raises(MissionError, match=words) as refusal:
        Host.open(rig.write("flight.acmi", content))
    assert "flight.acmi" in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_memory_does_not_grow_with_a_recordings_length(rig):
    def peak(frames):
        with Host.open(rig.write("a.acmi", long_flight(frames)), settings={"host.tick_rate": 0.1}, watch=False) as host:
            tracemalloc.start()
            host.run(speed=None)
            most = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            return most

    assert peak(40_000) < 1.5 * peak(8000)


@given(st.lists(st.sampled_from([b"a", b"\\", b"\n", b"\r\n", "é".encode()]), max_size=30), st.integers(1, 7))
def test_blocks_are_the_same_wherever_the_stream_is_cut(parts, size):
    data, cutter = HEADER.encode() + b"".join(parts), blocks.Blocks(pytest.fail)
    text = ""
    for start in range(0, len(data), size):
        for number, block in cutter.cut(data[start : start + size]):
            assert number == text.count("\n") + 1
            assert not block.endswith("\\\n")
            text += block
    assert text + cutter.rest == data.decode().replace("\r\n", "\n")


def test_a_unit_may_change_its_pilot_and_stop_giving_map_coordinates(rig):
    world = play(rig, recording(f"#0\n1,T=30|40|0|500|700,{PLANE},Pilot=A\n#1\n1,Pilot=B\n#5\n1,T=|40.01|\n#9\n"))
    rig.host.advance(5)
    assert (world.names(), world.players()) == (("B",), ("B",))
    assert place(world.unit("B")) == pytest.approx((1810, 0, 500), abs=1)


def test_a_late_reference_moves_the_units_that_came_before_it(rig):
    world = play(
        rig,
        recording(f"#0\n1,T=0|0|0,{PLANE}\n2,T=0.1|0|0,{PLANE}\n#1\n0,ReferenceLatitude=60\n3,T=0.1|0|0,{PLANE}\n#9\n"),
    )
    rig.host.advance(1)
    _, early, late = world.units()
    assert (early.position, early.velocity.z) == (late.position, 0)


def test_half_an_id_removes_nothing_and_a_check_finds_every_bad_line(rig):
    world = play(rig, recording(f"#0\n1,{at(0, 0, 0)},{PLANE},Pilot=A\n#5\nno good\n-1"))
    rig.host.run(speed=None)
    assert world.names() == ("A",)
    assert "flight.acmi:6" in hardpoint("check", rig.folder / "flight.acmi").stdout
