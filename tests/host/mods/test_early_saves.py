"""Which saves are taken early. The files and their events are real, and the watcher's clock is the test's."""

import os
import shutil
import sys
import types

import pytest

from hardpoint.mission.mission import Mission
from hardpoint.watch import file_events, watcher
from support import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports that a file has been closed")

LINES = [f"print('line {n} of a mod that is valid wherever it is cut')\n".encode() for n in range(4)]
OLD = b"".join(LINES)
NEW = OLD.replace(b"line 0", b"LINE 0")
PAUSE = 0.11
"""Longer than the wait after a close, and shorter than the wait for quiet."""


class Desk:
    def __init__(self, rig):
        self.now, self.taken, self.warnings = 0.0, [], []
        self.path = rig.write("mods/a.lua", OLD)
        self.folder = rig.write("mods/m/main.lua", OLD).parent
        rig.write("mods/m/lib.lua", OLD)
        rig.write("mods/b.lua", OLD)
        self._rig, self._marks = rig, 0

    def open(self):
        for file in self._rig.mods.rglob("*.lua"):  # or a save within the same tick of the disk's clock would not show
            os.utime(file, (0, 0))
        self.watcher = watcher.FileWatcher(Mission(self._rig.folder, [], []), True, self.warnings.append)
        self.watcher.scan()

    def wait(self, seconds):
        """Everything that has been handed over by then, as each mod's files."""
        # Events keep their order, so once this file's has come, so have all before it.
        self._marks += 1
        mark = str(self._rig.write(f"mods/.mark{self._marks}", "").resolve())
        wait_for(lambda: any(each.path == mark for each in self.watcher._events.touched.copy()))
        for _ in range(round(seconds / 0.01)):
            self.now += 0.01
            if changes := self.watcher.poll():
                self.taken.append({path.name: each and each.files for path, each in changes.items()})
        return self.taken


@pytest.fixture
def desk(rig, monkeypatch):
    desk = Desk(rig)
    for module in (watcher, file_events):
        monkeypatch.setattr(
            module, "time", types.SimpleNamespace(monotonic=lambda: desk.now, perf_counter=lambda: desk.now)
        )
    desk.open()
    yield desk
    desk.watcher.close()


def only(source):
    return [{"a.lua": {"a.lua": source}}]


def in_place(path, source):
    path.write_bytes(source)


def by_rename(path, source):
    path.with_suffix(".tmp").write_bytes(source)
    path.with_suffix(".tmp").replace(path)


def as_vim(path, source):
    path.with_name("4913").touch()
    path.with_name("4913").unlink()
    backup = path.rename(path.with_name("a.lua~"))
    path.write_bytes(source)
    path.chmod(0o644)
    backup.unlink()


def as_jetbrains(path, source):
    fresh = path.with_name("a.lua___jb_tmp___")
    fresh.write_bytes(source)
    backup = path.rename(path.with_name("a.lua___jb_old___"))
    fresh.rename(path)
    backup.unlink()


@pytest.mark.parametrize("save", [in_place, by_rename, as_vim, as_jetbrains])
@pytest.mark.parametrize("source", [NEW, OLD.replace(LINES[0], b"")], ids=["changed", "shortened"])
def test_a_finished_save_is_taken_early_and_once(desk, save, source):
    save(desk.path, source)
    assert desk.wait(0.07) == only(source)
    assert desk.wait(3) == only(source)


@pytest.mark.parametrize("source", [OLD + LINES[0], LINES[0]], ids=["added to", "cut short"])
def test_a_save_that_looks_unfinished_waits_for_quiet_unless_it_was_renamed_into_place(desk, source):
    in_place(desk.path, source)
    assert desk.wait(PAUSE) == []
    assert desk.wait(0.02) == only(source)
    desk.taken.clear()
    by_rename(desk.path, source * 2)
    assert desk.wait(0.07) == only(source * 2)


@pytest.mark.parametrize("renamed", [False, True])
def test_a_writer_that_holds_the_file_is_waited_for(desk, renamed):
    first = desk.path.with_suffix(".tmp") if renamed else desk.path
    with first.open("wb", buffering=0) as file:
        file.write(NEW)
        if renamed:
            first.replace(desk.path)
        assert desk.wait(5) == []
        file.write(LINES[0])
    assert desk.wait(3) == only(NEW + LINES[0])


def test_a_writer_that_has_opened_the_file_again_is_waited_for(desk):
    desk.path.write_bytes(NEW)
    with desk.path.open("ab", buffering=0) as file:
        assert desk.wait(PAUSE) == []
        file.write(LINES[0])
    assert desk.wait(3) == only(NEW + LINES[0])


def test_a_file_that_changes_after_its_close_waits_for_quiet(desk):
    desk.path.write_bytes(NEW + OLD)
    desk.wait(0.01)
    os.truncate(desk.path, len(NEW))
    assert desk.wait(PAUSE) == []


@pytest.mark.parametrize("clear", [lambda p: in_place(p, b""), lambda p: by_rename(p, b""), os.unlink])
def test_a_file_that_is_emptied_or_removed_first_is_taken_once_it_is_written(desk, clear):
    clear(desk.path)
    assert desk.wait(1) == []
    desk.path.write_bytes(NEW)
    assert desk.wait(3) == only(NEW)


@pytest.mark.parametrize(
    ("mode", "pieces", "pauses"),
    [
        ("wb", NEW.splitlines(keepends=True) * 2, [PAUSE] * 8),
        ("ab", LINES, [PAUSE] * 4),
        ("wb", [NEW, *LINES], [0.05] + [PAUSE] * 4),
    ],
    ids=["rewritten", "added to", "a long first piece"],
)
def test_a_file_that_is_written_in_several_opens_is_taken_whole(desk, mode, pieces, pauses):
    for number, (piece, pause) in enumerate(zip(pieces, pauses, strict=True)):
        with desk.path.open("ab" if number else mode) as file:
            file.write(piece)
        assert desk.wait(pause) == []
    assert desk.wait(3) == only((OLD if mode == "ab" else b"") + b"".join(pieces))


@pytest.mark.parametrize("save", [in_place, by_rename])
@pytest.mark.parametrize("copied_in", [False, True])
def test_a_mod_of_several_files_is_taken_whole(desk, save, copied_in):
    if copied_in:
        shutil.rmtree(desk.folder)
        desk.wait(4).clear()
        desk.folder.mkdir()
    for name in ("main.lua", "lib.lua"):
        save(desk.folder / name, NEW)
        assert desk.wait(PAUSE) == []
    assert desk.wait(3) == [{"m": {"main.lua": NEW, "lib.lua": NEW}}]


def work_on(desk, name):
    """Save one file of the folder by itself, which the first time gets the full wait."""
    in_place(desk.folder / name, b"\n" + OLD)
    assert desk.wait(PAUSE) == []
    assert len(desk.wait(3)) == 1
    desk.taken.clear()


@pytest.mark.parametrize("save", [in_place, by_rename, as_vim, as_jetbrains])
def test_the_file_of_a_folder_that_is_being_worked_on_is_taken_early_and_once(desk, save):
    work_on(desk, "lib.lua")
    save(desk.folder / "lib.lua", NEW)
    assert desk.wait(0.07) == [{"m": {"main.lua": OLD, "lib.lua": NEW}}]
    assert len(desk.wait(3)) == 1


@pytest.mark.parametrize(("first", "pause"), [("lib.lua", 0.05), ("main.lua", PAUSE)])
def test_a_checkout_in_a_folder_that_is_being_worked_on_is_taken_whole(desk, first, pause):
    work_on(desk, "lib.lua")
    names = [first, "new.lua", *{"main.lua", "lib.lua"} - {first}]
    for name, wait in zip(names, [pause, PAUSE, PAUSE], strict=True):
        (desk.folder / name).unlink(missing_ok=True)
        in_place(desk.folder / name, NEW)
        assert desk.wait(wait) == []
    assert desk.wait(3) == [{"m": dict.fromkeys(names, NEW)}]


@pytest.mark.parametrize("held", ["lib.lua", "main.lua"])
def test_a_slow_writer_in_a_folder_that_is_being_worked_on_is_waited_for(desk, held):
    work_on(desk, "lib.lua")
    in_place(desk.folder / "lib.lua", NEW)
    with (desk.folder / held).open("wb", buffering=0) as file:
        file.write(NEW)
        assert desk.wait(3) == []
        file.write(LINES[0])
    assert desk.wait(3) == [{"m": {"main.lua": OLD, "lib.lua": NEW, held: NEW + LINES[0]}}]


def test_mods_that_are_saved_together_are_taken_together(desk):
    for name, pause in [("a.lua", 0.05), ("m/main.lua", PAUSE), ("b.lua", PAUSE)]:
        in_place(desk.path.parent / name, NEW)
        assert desk.wait(pause) == []
    assert [sorted(each) for each in desk.wait(3)] == [["a.lua", "b.lua", "m"]]


def test_on_a_live_game_a_save_that_stops_half_way_is_not_taken(desk):
    desk.watcher.patient = True
    desk.path.write_bytes(NEW[: len(NEW) // 2])
    assert desk.wait(1.4) == []
    with desk.path.open("ab") as file:
        file.write(NEW[len(NEW) // 2 :])
    assert desk.wait(2) == [{"a.lua": {"a.lua": NEW}}]
    desk.path.write_bytes(LINES[0])
    assert desk.wait(2)[1:] == [{"a.lua": {"a.lua": LINES[0]}}]


def test_a_file_that_stays_open_is_named_and_never_taken(desk):
    with desk.path.open("wb", buffering=0) as file:
        file.write(NEW)
        assert desk.wait(45) == []
    assert ["a.lua is open for writing" in each for each in desk.warnings] == [True]
    assert desk.wait(2) == [{"a.lua": {"a.lua": NEW}}]
