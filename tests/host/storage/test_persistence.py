import contextlib
import sqlite3
import subprocess
import sys
import zlib

import pytest

from hardpoint import Host, MissionError
from support import COMMAND, Process, on_start, wait_for

COUNT = "hp.state.runs = (hp.state.runs or 0) + 1"


def persistent(rig, source=COUNT, id="m", main="main.lua"):
    rig.write(f"mods/{id}/mod.toml", "persist = true")
    rig.mod(f"{id}/{main}", source)
    return rig.folder / ".hardpoint/state.sqlite"


def run(rig, id="m", **options):
    with rig.open(**options) as host:
        return host.state(id)


def sql(file, statement, *values):
    with contextlib.closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def test_state_outlives_a_restart_only_with_persist(rig):
    persistent(rig)
    rig.mod("plain.lua", COUNT)
    assert [run(rig), run(rig), run(rig, id="plain"), run(rig, persist=False), run(rig)] == [
        {"runs": n} for n in (1, 2, 1, 1, 4)
    ]


def test_a_mission_with_no_persistent_mod_writes_nothing(rig):
    rig.mod("m.lua", COUNT)
    run(rig)
    assert not (rig.folder / ".hardpoint").exists()


def test_integer_keys_and_any_bytes_come_back_exactly(rig, lua):
    lua(
        r"""
        if hp.state.t then hp.log(hp.state.t[7] == "\255\0é" and hp.state.t["\200"] == 2^53 and hp.state.t.l[2] == 0.1) end
        hp.state.t = { [7] = "\255\0é", ["\200"] = 2^53, l = { false, 0.1 } }
    """,
        manifest="persist = true",
    )
    run(rig), run(rig)
    assert rig.logs() == ["true"]


def test_a_file_in_format_one_opens(rig):
    """Spelt out, so that no change can drift from what users have stored."""
    file = persistent(rig, "hp.migrate(3, function() error('already done') end)")
    file.parent.mkdir()
    data = b"\x83\xa4runs\x29\x05\xd4\x01\x41\x06\xd5\x02\xc3\xa9"
    sql(
        file,
        "CREATE TABLE state (mod TEXT PRIMARY KEY, version INTEGER NOT NULL, data BLOB NOT NULL, crc INTEGER NOT NULL)",
    )
    sql(file, "INSERT INTO state VALUES ('m', 3, ?, ?)", data, zlib.crc32(b"m 3" + data))
    sql(file, "PRAGMA user_version = 1")
    assert (run(rig), rig.failures(), rig.warnings()) == ({"runs": 41, 5: "A", 6: "é"}, [], [])


def test_a_newer_format_is_refused_untouched(rig):
    file = persistent(rig)
    run(rig)
    sql(file, "PRAGMA user_version = 3")
    before = {path: path.read_bytes() for path in file.parent.iterdir()}
    with pytest.raises(MissionError, match="format 3 by a newer Hardpoint"):
        rig.open()
    assert {path: path.read_bytes() for path in file.parent.iterdir()} == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:5000],
        lambda data: b"not a database" * 99,
        lambda data: data.replace(b"runs", b"ruin"),
    ],
    ids=["emptied", "cut", "overwritten", "flipped"],
)
def test_a_damaged_file_is_named_set_aside_and_replaced_by_the_last_good_copy(rig, damage):
    file = persistent(rig)
    run(rig), run(rig)
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert (run(rig), run(rig)) == ({"runs": 3}, {"runs": 4})
    (warning,) = rig.warnings()
    assert f"{file} is damaged" in warning
    assert file.with_name("state.sqlite.damaged-1").read_bytes() == damaged


def test_with_both_copies_damaged_mods_start_afresh(rig):
    file = persistent(rig)
    run(rig)
    for each in file.parent.glob("*.sqlite"):
        each.write_bytes(b"x")
    assert (run(rig), len(list(file.parent.glob("*.damaged-1")))) == ({"runs": 1}, 2)


def test_a_raising_stop_handler_loses_nobodys_state(rig):
    persistent(rig, 'hp.on("stop", function() hp.state.last = true; error("oops") end)', "a")
    persistent(rig, "@hookimpl\ndef on_stop(hp): hp.state['last'] = True", "b", "main.py")
    run(rig, id="a")
    assert "oops" in rig.failure().message
    host = rig.open()
    assert (host.state("a"), host.state("b")) == ({"last": True}, {"last": True})


@pytest.mark.parametrize("wrap", ["{}", "pcall(function() {} end)", "hp.after(1, function() {} end)"])
def test_a_failed_migration_leaves_the_stored_state_as_it_was(rig, wrap):
    persistent(rig)
    run(rig)
    persistent(rig, wrap.format("hp.migrate(1, function() hp.state.runs = nil; error('half way') end)"))
    with rig.open() as host:
        host.advance(10)
    assert rig.failures()
    persistent(rig, "hp.migrate(1, function() hp.state.count = hp.state.runs end)")
    assert run(rig) == {"runs": 1, "count": 1}


def test_two_hosts_on_one_folder_are_refused_unless_one_has_its_own(rig):
    persistent(rig)
    rig.open()
    with pytest.raises(MissionError, match="in use by another running host"):
        Host.open(rig.folder, watch=False)
    other = subprocess.run([*COMMAND, "run", rig.folder, "--for", "0"], capture_output=True, text=True)
    assert (other.returncode, "own host.data_dir" in other.stderr) == (2, True)
    Host.open(rig.folder, watch=False, settings={"host.data_dir": "elsewhere"}).close()
    assert (rig.folder / "elsewhere/state.sqlite").exists()


def test_a_killed_host_leaves_a_whole_recent_state(rig):
    file = persistent(
        rig,
        "hp.state.a, hp.state.b = hp.state.a or 0, hp.state.b or 0\nhp.every(0.05, function() hp.state.a = hp.state.a + 1; hp.state.b = hp.state.b + 1 end)",
    )
    with Process(rig.folder, rig.folder, "--set", "host.save_interval=0.1") as process:
        process.wait_for("mod_started")
        first = wait_for(lambda: sql(file, "SELECT data FROM state"))
        wait_for(lambda: sql(file, "SELECT data FROM state") != first)
    state = run(rig)
    assert state["a"] == state["b"] > 0


def test_a_value_that_cannot_be_saved_is_named_and_the_rest_is_saved(rig):
    persistent(rig, on_start("hp.after(0.1, lambda: hp.state.update(f=print, n=1))"), main="main.py")
    rig.open(settings={"host.save_interval": 0.1})
    rig.until(rig.warnings)
    assert "state.f is a function" in rig.warnings()[0]
    rig.host.close()
    assert run(rig) == {"n": 1}


def test_a_folder_that_cannot_be_written_is_reported_once_and_used_when_it_can_be(rig):
    persistent(rig)
    obstacle = rig.write(".hardpoint", "a file where the folder should be")
    host = rig.open()
    host.reload("m")
    obstacle.unlink()
    rig.until(lambda: len(rig.warnings()) == 2)
    host.close()
    assert ("state cannot be saved" in rig.warnings()[0], "being saved again" in rig.warnings()[1]) == (True, True)
    assert run(rig) == {"runs": 3}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_is_reported_and_the_mission_runs_on(rig):
    import resource

    persistent(rig)
    run(rig)
    persistent(rig, 'hp.state.big = ("x"):rep(5e5); hp.after(1, function() hp.log("alive") end)')
    result = subprocess.run(
        [*COMMAND, "run", rig.folder, "--for", "1"], capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )  # fmt: skip
    assert (result.returncode, result.stdout.count("state cannot be saved"), "alive" in result.stdout) == (0, 1, True)
    persistent(rig)
    assert run(rig) == {"runs": 2}


@pytest.mark.parametrize(
    ("value", "warning"),
    [
        ("[__import__('threading').Lock()]", "state.v[#1] is a Python lock, which cannot be kept"),
        ("{print: 3}", "state.v['(a key)'] is a function"),
        ("['x' * 2**20] * 17", "more than 16 MiB"),
    ],
)
def test_python_state_is_checked_before_it_is_saved(rig, value, warning):
    persistent(
        rig, on_start(f"hp.state.setdefault('n', 1)\nhp.after(0.1, lambda: hp.state.update(v={value}))"), main="main.py"
    )
    rig.open(settings={"host.save_interval": 0.1})
    rig.until(rig.warnings)
    assert warning in rig.warnings()[0]
    rig.host.close()
    assert (run(rig)["n"], rig.failures()) == (1, [])


def test_switching_persist_back_on_does_not_overwrite_what_was_saved(rig):
    persistent(rig)
    run(rig), run(rig), run(rig)
    rig.write("mods/m/mod.toml", "")
    host = rig.open()
    rig.save("m/mod.toml", "persist = true")
    assert (host.state("m"), "goes on from its saved state" in rig.warnings()[0]) == ({"runs": 4}, True)


def test_the_age_of_the_last_save_grows_only_while_saving_fails(rig):
    assert rig.open()._admin.seconds_since_save() is None
    rig.host.close()
    persistent(rig)
    obstacle = rig.write(".hardpoint", "a file where the folder should be")
    age = rig.open()._admin.seconds_since_save
    wait_for(lambda: age() > 0.3)
    obstacle.unlink()
    wait_for(lambda: age() < 0.3)
