import pytest

from acmi import read_independently
from hardpoint import Host, MissionError
from support import ROOT, corpus, hardpoint, unit

ODD = 'Hawk, "the\nbold" a\\,b|c'


def record(rig, name="out.acmi", **settings):
    units = [
        unit("Hawk", "blue", "helicopter", y=300, route=[{"x": 4000, "z": 0, "speed": 50}]),
        unit("Truck", x=900, z=50),
    ]
    return rig.open(units, {"tacview.record": name, **settings})


@pytest.mark.parametrize("name", ["out.acmi", "out.zip.acmi"])
def test_an_independent_reader_gets_our_positions_lasers_and_bookmarks(rig, name):
    host = record(
        rig,
        name,
        **{"tacview.origin": {"latitude": 45, "longitude": 34}, "milestones.entries": [{"name": "Go, now", "at": 2}]},
    )
    host.use("designations").lase("Hawk", 1688, "Truck")
    host.advance(6)
    host.use("world").destroy("Truck")
    host.advance(4)
    host.close()
    read = read_independently(rig.folder / name)
    found = {each.pilot or each.type: each for each in read.objects.values()}
    assert [(state.timestamp, state.transform.v) for state in read.store.states["101"]] == [
        (t / 2, t * 25) for t in range(21)
    ]
    last = found["Hawk"].states[-1].transform
    assert (last.latitude, last.longitude, last.altitude) == pytest.approx((45 + 500 / 111_132, 34, 300), abs=1e-6)
    assert (found["Hawk"].color, found["Truck"].removed_at) == ("Blue", 6)
    assert found["Misc+Beam"].removed_at == found["Navaid+Waypoint"].removed_at == 6.05
    assert [event[1:] for event in read.events] == [
        (2, "Bookmark", "Go, now"),
        (6, "Destroyed", f"{found['Truck'].object_id}|"),
    ]


def test_names_with_commas_and_line_breaks_stay_text(rig):
    host = record(rig)
    host.use("world").spawn(unit(ODD, "blue", "plane", y=10, group="ends in \\", type="x\r\n-101\n#9"))
    host.advance(1)
    host.close()
    kept = ODD.replace("\\", "\\ ")
    assert [each.pilot for each in read_independently(rig.folder / "out.acmi").objects.values()] == [
        "Hawk",
        "Truck",
        kept,
    ]
    with Host.open(rig.folder / "out.acmi", watch=False) as replay:
        odd = replay.use("world").units()[2]
        assert (odd.name, odd.group, odd.type) == (kept, "ends in \\ ", "x\n-101\n#9")


def test_a_recording_of_a_real_one_has_its_degrees(rig):
    source = corpus("acmi/free-flight.txt.acmi")
    rig.open(settings={"world.source": str(source), "tacview.record": "out.acmi"}).close()
    theirs, ours = (
        read_independently(path).store.states["101"][0].transform for path in (source, rig.folder / "out.acmi")
    )
    assert (ours.longitude, ours.latitude) == pytest.approx((theirs.longitude, theirs.latitude), abs=1e-6)
    assert ours.yaw == pytest.approx(theirs.yaw, abs=0.1)


def test_a_run_on_a_real_tile_is_recorded_where_the_tile_lies(rig):
    rig.open(
        [unit("Top", x=111_121, z=79_565)], {"tacview.record": "out.acmi", **rig.ridge(name="N44W072.hgt")}
    ).close()
    (corner,) = (each.states[0].transform for each in read_independently(rig.folder / "out.acmi").objects.values())
    assert (corner.latitude, corner.longitude) == pytest.approx((45, -71), abs=0.002)


def test_the_flag_records_beside_the_command_and_keeps_an_earlier_file(tmp_path):
    (tmp_path / "out.acmi").write_text("yesterday's")
    result = hardpoint("run", ROOT / "examples/convoy", "--fast", "--for", 60, "--record", "out.acmi", cwd=tmp_path)
    assert result.returncode == 0
    assert (tmp_path / "out-1.acmi").read_text() == "yesterday's"
    assert "Destroyed" in [event[2] for event in read_independently(tmp_path / "out.acmi").events]


def test_a_recording_goes_neither_over_its_source_nor_nowhere(rig):
    record(rig).close()
    for file, words in (("out.acmi", "being played"), ("no/such.acmi", "folder that exists")):
        with pytest.raises(MissionError, match=words):
            Host.open(rig.folder / "out.acmi", settings={"tacview.record": file})
