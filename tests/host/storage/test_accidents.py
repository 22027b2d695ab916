import json
import shutil
import subprocess
import sys
import time

import pytest

from hardpoint import Host, MissionError
from hardpoint.mods.version import Version
from hardpoint.storage import database, store
from support import COMMAND, on_start, row_of, state_in, wait_for

COUNT = "hp.state.runs = (hp.state.runs or 0) + 1"
SECOND = "hp.migrate(2, function() hp.state.count, hp.state.runs = hp.state.runs, nil end)"
CUT_SAVE = """import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.execute("PRAGMA cache_size = 1")  # so that the file is written before the commit
connection.execute("UPDATE state SET data = zeroblob(500000)")
os._exit(0)"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows protects open files, and restricts links")


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(store, "RETRY_SECONDS", 0.05)


def persistent(rig, source=COUNT, id="m", main="main.lua"):
    rig.write(f"mods/{id}/mod.toml", "persist = true")
    rig.mod(f"{id}/{main}", source)
    return rig.folder / ".hardpoint"


def on_disk(folder, name="state.sqlite"):
    found = database.read(folder / name) if (folder / name).exists() else {}
    return {mod: state_in(row) for mod, row in found.items()}


def state(rig, *args):
    return subprocess.run([*COMMAND, "state", *args], cwd=rig.folder, capture_output=True, text=True)


@posix
@pytest.mark.parametrize("before", ["a link to nothing", "an empty folder"])
def test_state_that_appears_late_is_never_written_over(rig, before):
    folder = persistent(rig)
    persistent(rig, id="other")
    rig.open().close(), rig.open().close()
    away, volume = folder.rename(rig.folder / "away"), rig.folder / "volume"
    folder.symlink_to(volume)
    if before == "an empty folder":
        volume.mkdir()
    host = rig.open(settings={"mission.disabled": ["other"]})
    (link := rig.folder / "link").symlink_to(away)
    link.replace(folder)
    rig.until(lambda: any("m started without" in each for each in rig.warnings()))
    host.close()
    assert [on_disk(folder, name) for name in store.FILES] == [{"m": {"runs": 2}, "other": {"runs": 2}}] * 2
    assert on_disk(folder, "copies/1-set-aside.sqlite") == {"m": {"runs": 1}}


def test_fifty_mods_are_all_taken_in_one_round(rig):
    for n in range(50):
        folder = persistent(rig, "hp.after(0, function() hp.state.n = 1 end)", f"m{n}")
    host = rig.open(settings={"host.save_interval": 0.2})
    host.step(0.1)
    time.sleep(0.2)
    host.step(0.05)
    wait_for(lambda: list(on_disk(folder).values()) == [{"n": 1}] * 50)


@posix
@pytest.mark.parametrize("lost", ["", "lock", "state.sqlite"])
def test_saving_and_the_lock_come_back_after_a_deletion(rig, lost):
    folder = persistent(rig)
    host = rig.open()
    wait_for(lambda: on_disk(folder, store.FILES[1]))
    (folder / lost).rename(rig.folder / "bin")
    host.reload("m")
    wait_for(lambda: (folder / "lock").exists() and on_disk(folder) == {"m": {"runs": 2}})
    with pytest.raises(MissionError, match="in use"):
        Host.open(rig.folder, watch=False)


@pytest.mark.parametrize(("name", "runs"), [("state.sqlite", 2), ("state.backup.sqlite", 3)])
def test_a_start_after_a_kill_in_the_middle_of_a_save_is_quiet(rig, name, runs):
    folder = persistent(rig)
    rig.open().close()
    for saved_before_the_kill in store.FILES[: store.FILES.index(name)]:
        database.update(folder / saved_before_the_kill, {"m": row_of({"runs": 2})})
    sound = (folder / name).read_bytes()
    subprocess.run([sys.executable, "-c", CUT_SAVE, folder / name], check=True)
    assert (folder / name).read_bytes() != sound
    rig.open().close()
    assert [on_disk(folder, each) for each in store.FILES] == [{"m": {"runs": runs}}] * 2
    assert rig.warnings() == []


def test_a_damaged_lock_is_mended(rig):
    folder = persistent(rig)
    rig.write(".hardpoint/lock", "junk" * 500)
    rig.open().close()
    assert (on_disk(folder), rig.warnings()) == ({"m": {"runs": 1}}, [])


@pytest.mark.parametrize(
    ("main", "source"),
    [
        ("main.lua", """hp.state.t = {}
            hp.every(0.05, function() local t = hp.state.t
              if #t == 0 then for i = 1, 1100 do t[i] = { ("x"):rep(1000):byte(1, -1) } end end
            end)
            hp.on("t.shrink", function() hp.state.t = { 7 } end)"""),
        ("main.py", on_start(
            "hp.after(0.05, lambda: hp.state.update(t=[[1] * 1100 for _ in range(1000)]))\nhp.every(0.05, lambda: None)\n"
            "hp.on('t.shrink', lambda _: hp.state.update(t=[7]))")),
    ],
    ids=["lua", "python"],
)  # fmt: skip
def test_state_over_its_limit_is_not_copied_and_is_saved_once_it_shrinks(rig, monkeypatch, main, source):
    folder = persistent(rig, source, main=main)
    host = rig.open(settings={"host.save_interval": 0.1, "host.limits.frame_ms": 2000})
    with monkeypatch.context() as patch:
        patch.setattr(Version, "memory", lambda *_: pytest.fail("the whole state was copied in one frame"))
        rig.until(rig.warnings)
        rig.until(lambda: host._admin.seconds_since_save() > 1)
    (warning,) = rig.warnings()
    assert "more than 1,000,000 items" in warning
    host.emit("t.shrink")
    rig.until(lambda: on_disk(folder) == {"m": {"t": [7]}})


def test_an_older_mod_is_refused_and_restored_on_files_that_the_release_wrote(rig, released):
    folder = persistent(rig)
    assert released.hardpoint("run", rig.folder, "--for", "0", "--fast").returncode == 0
    assert "no sound copy" in state(rig, "restore", "m").stderr
    persistent(rig, SECOND)
    rig.open().close()
    assert rig.warnings() == []
    persistent(rig)
    rig.open().close()
    assert "hardpoint state restore m" in rig.failure().message
    assert "--copy 2" in state(rig, "restore", "m").stdout
    assert "Nothing was changed" in state(rig, "restore", "m").stdout
    rig.open().close()
    assert on_disk(folder) == {"m": {"runs": 2}}
    state(rig, "restore", "m", "--copy", "2")
    assert on_disk(folder) == {"m": {"count": 1}}


def test_the_copy_has_what_was_not_yet_saved_at_a_reload(rig):
    folder = persistent(rig, "hp.after(0, function() hp.state.runs = 9 end)")
    rig.open().step(0.1)
    rig.save("m/main.lua", SECOND)
    rig.host.close()
    assert on_disk(folder, "copies/1-before-migration.sqlite") == {"m": {"runs": 9}}


def test_a_host_that_watches_no_files_can_be_shown_but_not_restored(rig):
    folder = persistent(rig)
    rig.open().close()
    persistent(rig, SECOND)
    with rig.open():
        wait_for(lambda: on_disk(folder) == {"m": {"count": 1}})
        refused, shown = state(rig, "restore", "m"), state(rig, "show", "m")
    assert (refused.returncode, "Stop the host" in refused.stderr) == (2, True)
    assert (json.loads(shown.stdout), "Copy 1: version 0" in shown.stderr) == ({"count": 1}, True)


def test_a_renamed_mod_is_told_of_the_state_left_behind(rig):
    folder = persistent(rig)
    rig.open().close(), rig.open().close()
    shutil.move(rig.mods / "m", rig.mods / "new")
    rig.open().close()
    (warning,) = rig.warnings()
    assert "hardpoint state restore new --from m" in warning
    state(rig, "restore", "new", "--from", "m")
    rig.open().close()
    assert (on_disk(folder), len(rig.warnings())) == ({"m": {"runs": 2}, "new": {"runs": 3}}, 1)
