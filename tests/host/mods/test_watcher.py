"""Real files, real file events and real time."""

import contextlib
import os
import shutil
import sys
from functools import partial

import pytest

from support import skip_without, wait_for


def source(text):
    return f'require("hardpoint").log("{text}")\n'


def logged(rig, text):
    rig.until(lambda: text in rig.logs())


def replaced(new, old):
    """Windows refuses while any program has the old file open, however briefly, so editors try again."""
    with contextlib.suppress(PermissionError):
        return new.replace(old)


def counts(rig):
    return [len(rig.events(name)) for name in ("mod_reloaded", "mod_stopped", "mod_failed")]


@pytest.mark.parametrize("watch", ["events", "poll"])
def test_a_new_mod_and_a_quick_same_size_change_both_run(rig, watch):
    rig.open(watch=True, settings={"host.watch": watch})
    for text in "AB":
        rig.mod("a.py", f"@hookimpl\ndef on_start(hp): hp.log('{text}')")
        logged(rig, text)
    assert rig.names() == ["mod_started", "log", "mod_reloaded", "log"]


def test_each_way_of_saving_is_one_reload(rig):
    path = rig.write("mods/a.lua", source(0))
    rig.open(watch=True)
    with path.open("w") as file:
        rig.idle(0.4)
        file.write(source(1))
    logged(rig, "1")
    for text in "23":
        wait_for(partial(replaced, rig.write("mods/a.lua.tmp", source(text)), path))
        logged(rig, text)
    backup = path.rename(path.with_name("a.lua~"))
    rig.idle(0.4)
    path.write_text(source(4))
    backup.unlink()
    logged(rig, "4")
    path.touch()
    rig.idle(1.5)
    assert (rig.logs(), counts(rig)) == (list("01234"), [4, 0, 0])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports that a file has been closed")
def test_half_of_a_slow_upload_never_runs_even_if_it_compiles(rig):
    path = rig.write("mods/a.lua", source("old"))
    rig.open(watch=True)
    with path.open("w") as file:
        for text in ("one", "two"):
            file.write(source(text))
            file.flush()
            rig.idle(1.0)
    logged(rig, "two")
    assert (rig.logs(), counts(rig)) == (["old", "one", "two"], [1, 0, 0])


def test_subfolders_manifests_and_settings_reload(rig):
    rig.mod("m/main.lua", 'hp.log(require("lib.util") .. hp.settings.n)')
    rig.write("mods/m/lib/util.lua", 'return "a"')
    rig.write("mods/m/mod.toml", "[settings]\nn = 1")
    rig.open(watch=True)
    for name, text, line in [
        ("mods/m/lib/util.lua", 'return "b"', "b1"),
        ("mods/m/mod.toml", "[settings]\nn = 2", "b2"),
        ("mission.toml", "[m]\nn = 3", "b3"),
        ("mission.custom.toml", "[m]\nn = 4", "b4"),
    ]:
        rig.write(name, text)
        logged(rig, line)
    assert counts(rig) == [4, 0, 0]


def test_a_deleted_mod_stops(rig):
    rig.write("mods/m/main.lua", source("x"))
    rig.open(watch=True)
    shutil.rmtree(rig.mods / "m")
    rig.until(lambda: rig.events("mod_stopped"))
    assert counts(rig) == [0, 1, 0]


def test_a_replaced_mods_folder_is_still_watched(rig):
    rig.write("mods/a.lua", source(0))
    rig.open(watch=True)
    shutil.rmtree(rig.mods)
    rig.write("mods/a.lua", source(1))
    logged(rig, "1")
    rig.write("new/a.lua", source(2))
    rig.mods.rename(rig.folder / "old")
    (rig.folder / "new").rename(rig.mods)
    logged(rig, "2")
    rig.write("mods/a.lua", source(3))
    logged(rig, "3")
    assert counts(rig) == [3, 0, 0]


def test_a_mod_folder_linked_in_later_is_followed(rig):
    rig.mods.mkdir()
    rig.open(watch=True)
    real = rig.write("elsewhere/main.lua", source(1))
    with contextlib.suppress(OSError):
        (rig.mods / "m").symlink_to(real.parent, target_is_directory=True)
    skip_without((rig.mods / "m").exists(), "Windows restricts links, and Wine makes none")
    logged(rig, "1")
    real.write_text(source(2))
    logged(rig, "2")


def test_mods_saved_together_reload_in_load_order(rig):
    for id in "ab":
        rig.write(f"mods/{id}.lua", source("old"))
    rig.open(watch=True)
    for id in "ba":
        rig.write(f"mods/{id}.lua", source(id))
    logged(rig, "b")
    assert rig.logs() == ["old", "old", "a", "b"]


def test_a_renamed_mod_starts_after_its_old_self_has_stopped(rig):
    path = rig.mod("a.lua", 'hp.provide("s", { f = print }); hp.log(hp.id)')
    rig.open(watch=True)
    path.rename(path.with_name("b.lua"))
    logged(rig, "b")
    assert counts(rig) == [0, 1, 0]


@pytest.mark.parametrize("how", ["events", "poll"])
def test_a_plugin_hears_of_its_files_once_they_are_saved_whole(rig, how):
    table, ignored, inside = rig.write("data/a.csv", "1"), rig.write("data/b.csv", "1"), rig.mod("m/main.lua", "")
    heard = []

    class Reader:
        def __init__(self, hp):
            hp.watch(table, heard.extend)
            hp.watch(inside, heard.extend)
            hp.watch(ignored, heard.extend).cancel()

    rig.open(watch=True, plugins={"reader": Reader}, settings={"host.watch": how})
    table.write_text("")
    ignored.write_text("22")
    rig.mod("m/main.lua", "hp.log('reloaded')")
    rig.until(lambda: heard and rig.logs())
    assert heard == [inside]
    table.write_text("22")
    rig.host.reload()
    rig.until(lambda: len(heard) > 1)
    assert heard == [inside, table]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not say who is writing a file")
@pytest.mark.parametrize("watch", ["events", "poll"])
def test_no_file_is_taken_while_it_is_open_for_writing_even_on_request(rig, watch):
    path = rig.mod("a.lua", "hp.log('old')")
    host = rig.open(settings={"host.watch": watch}, watch=True)
    with path.open("wb", buffering=0) as file:
        file.write(b"print('the first half, which is longer than all of the old file')\n")
        host.reload()
        rig.idle(2)
        assert (rig.logs(), "a.lua is open for writing" in rig.warnings()[0]) == (["old"], True)
        file.write(b"print('the rest')\n")
    rig.until(lambda: "the rest" in rig.logs())
    assert len(rig.events("mod_reloaded")) == 1


def test_writes_to_a_log_beside_the_mission_make_the_host_resolve_no_paths(rig, monkeypatch):
    """Each takes Windows a system call or more, and a flood of them held up a frame for seconds."""
    rig.mod("a.lua", "hp.log('old')")
    rig.open(watch=True)
    resolved, realpath = [], os.path.realpath
    monkeypatch.setattr(os.path, "realpath", lambda path, **more: resolved.append(path) or realpath(path, **more))
    for number in range(300):
        rig.write(f"{number}.log", "a line")
    rig.mod("a.lua", "hp.log('new')")
    logged(rig, "new")
    assert len(resolved) < 300


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows reads a folder's changes in this way")
def test_the_host_closes_although_a_folders_read_was_not_cancelled(rig, monkeypatch):
    monkeypatch.setattr("watchdog.observers.winapi._cancel_handle_io", lambda handle: None)
    rig.mod("m.lua", "")
    rig.open(watch=True)
    rig.idle(0.3)
    rig.host.close()
    assert [each.mod for each in rig.events("mod_stopped")] == ["m"]
