"""Requirements, updates, rollbacks and edits, with no host running."""

import errno
import os
import shutil
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from hardpoint import Host, MissionError
from mod_sources import files_under, lua_mod, zipped
from support import ROOT

LIBRARY = "library = true"


def needs(library, versions):
    return f'requires.geo = "{versions}"\nsources.geo = "{library.url}"'


@pytest.fixture
def geo(server):
    return (
        server.repository("geo")
        .release("1.0", manifest=LIBRARY)
        .release("1.5", manifest=LIBRARY)
        .release("2.0", manifest=LIBRARY)
    )


def test_a_mod_and_its_library_come_go_back_and_go_together(admin, server, geo):
    pay = server.repository("pay").release("1.0", manifest=needs(geo, "<2"))
    admin.does("add", pay.url, "--yes")
    assert admin.versions() == {"pay": "1.0", "geo": "1.5"}
    pay.release("2.0", manifest=needs(geo, ">=2"))
    admin.does("update", "pay")
    assert admin.versions() == {"pay": "2.0", "geo": "2.0"}
    pay.release("3.0")
    admin.does("update", "pay")
    assert admin.versions() == {"pay": "3.0"}
    for versions in ({"pay": "2.0", "geo": "2.0"}, {"pay": "1.0", "geo": "1.5"}):
        admin.does("rollback", "pay")
        assert admin.versions() == versions
    assert "no version here before 1.0" in admin.is_refused("rollback", "pay")
    assert "pay 1.0 needs geo <2. Remove that first" in admin.is_refused("remove", "geo")
    admin.does("remove", "pay")
    assert not files_under(admin.rig.mods)
    admin.does("rollback", "pay")
    assert admin.versions() == {"pay": "1.0", "geo": "1.5"}


def test_a_conflict_names_both_mods_and_both_can_be_updated_at_once(admin, server, geo):
    pay = server.repository("pay").release("1.0", manifest=needs(geo, "<2"))
    shop = (
        server.repository("shop").release("1.0", manifest=needs(geo, "<1.5")).release("2.0", manifest=needs(geo, ">=2"))
    )
    admin.does("add", pay.url, "--yes")
    assert "pay 1.0 needs geo <2 and shop 2.0 needs geo >=2" in admin.is_refused("add", shop.url, "--yes")
    admin.does("add", f"{shop.url}@v1.0", "--yes")
    assert admin.versions() == {"pay": "1.0", "shop": "1.0", "geo": "1.0"}
    assert "pay 1.0 needs geo <2 and shop 1.0 needs geo <1.5" in admin.is_refused("update", "geo")
    pay.release("2.0", manifest=needs(geo, ">=2"))
    admin.does("update", "pay", "shop")
    assert admin.versions() == {"pay": "2.0", "shop": "2.0", "geo": "2.0"}


def test_a_local_repository_finds_its_library_beside_it(admin, server, geo):
    pay = server.repository("pay").release("1.0", manifest='requires.geo = "<2"\nsources.geo = "../geo.git"')
    admin.does("add", pay.folder, "--yes")
    assert admin.versions() == {"pay": "1.0", "geo": "1.5"}


def test_a_rollback_leaves_a_library_that_a_later_mod_needs(admin, server, geo):
    pay = server.repository("pay").release("1.0", manifest=needs(geo, "*"))
    admin.does("add", f"{geo.url}@v1.0", "--yes"), admin.does("add", pay.url, "--yes")
    pay.release("2.0", manifest=needs(geo, ">=2"))
    admin.does("update", "pay")
    admin.does("add", server.repository("shop").release("1.0", manifest=needs(geo, ">=2")).url, "--yes")
    admin.does("rollback", "pay")
    assert admin.versions() == {"pay": "1.0", "shop": "1.0", "geo": "2.0"}


@pytest.mark.parametrize(
    ("manifest", "problem"),
    [
        ('requires.geo = "*"', "No [sources] say where geo is"),
        ('requires.world = ">=99"', "pay 1.0 needs world >=99"),
        (f'requires.geo = "*"\nsources.geo = "{(ROOT / "mods/hill").as_posix()}"', "a path on this machine"),
    ],
    ids=["no source", "newer Hardpoint", "local path"],
)
def test_a_requirement_that_cannot_be_met_is_refused(admin, server, manifest, problem):
    assert problem in admin.is_refused("add", server.repository("pay").release("1.0", manifest=manifest).url, "--yes")


def test_list_shows_newer_versions_and_edits_and_an_edit_is_kept(admin, server):
    pay = server.repository("pay").release("1.0")
    admin.does("add", pay.url, "--yes")
    admin.does("add", server.file("shop.zip", zipped(lua_mod("3.0"))), "--yes")
    admin.rig.mod("mine.lua", "")
    admin.rig.write("mods/pay/.main.lua.swp", "an editor's")

    def rows():
        return [line.split()[:4] for line in admin.does("list").splitlines()[1:4]]

    assert rows() == [["mine", "0", "-", "-"], ["pay", "1.0", "-", "unchanged"], ["shop", "3.0", "-", "unchanged"]]
    pay.release("1.1"), server.files.clear()
    admin.rig.write("mods/pay/main.lua", "-- mine")
    assert rows()[1:] == [["pay", "1.0", "1.1", "edited"], ["shop", "3.0", "unknown", "unchanged"]]
    kept = admin.does("update", "pay").partition("Your edited pay is kept in ")[2].rstrip(".\n")
    assert (admin.rig.folder / kept / "main.lua").read_text() == "-- mine"
    admin.does("rollback", "pay")
    assert (admin.rig.mods / "pay/main.lua").read_text() == "-- mine"
    kept = admin.does("sync").partition("Your edited pay is kept in ")[2].rstrip(".\n")
    assert ((admin.rig.folder / kept / "main.lua").read_text(), rows()[1][3]) == ("-- mine", "unchanged")


def test_update_goes_to_a_version_follows_a_branch_and_says_when_there_is_nothing(admin, server):
    pay = server.repository("pay").release("1.0").release("1.1")
    admin.does("add", pay.url, "--yes")
    assert "Nothing was changed" in admin.does("update", "pay")
    admin.does("update", "pay", "--to", "1.0.0")
    assert admin.versions() == {"pay": "1.0"}
    assert "no tag or branch '7'" in admin.is_refused("update", "pay", "--to", "7")
    admin.does("update", "pay", "--to", "main")
    pay.commit(lua_mod("1.2"))
    admin.does("update", "pay")
    assert admin.versions() == {"pay": "1.2"}
    assert "Did you mean 'pay'?" in admin.is_refused("update", "pai")


def test_a_mod_that_was_copied_in_by_hand_is_never_touched(admin):
    admin.rig.mod("hill.lua", "")
    for args in (("add", "hill", "--yes"), ("remove", "hill"), ("update", "hill"), ("rollback", "hill")):
        assert "copied in by hand" in admin.is_refused(*args)


@pytest.mark.parametrize("number", ["1", "0 + 1"])
def test_a_rollback_over_a_migration_brings_back_the_state_with_no_host_running(admin, server, number):
    first = f"hp.migrate({number}, print) hp.state.coins = (hp.state.coins or 0) + 1"
    pay = server.repository("pay").release("1.0", first, "persist = true")
    admin.does("add", pay.url, "--yes")
    Host.open(".", watch=False).close()
    pay.release("2.0", "hp.migrate(2, function() hp.state.gold, hp.state.coins = 50, nil end)", "persist = true")
    admin.does("update", "pay")
    Host.open(".", watch=False).close()
    assert "seconds old" in admin.is_refused("rollback", "pay")
    admin.does("rollback", "pay", "--yes")
    assert admin.rig.open().state("pay") == {"coins": 2}


def test_a_full_disk_at_any_write_changes_nothing(admin, server, geo, monkeypatch):
    pay = server.repository("pay").release("1.0", manifest=needs(geo, "<2"))
    admin.does("add", pay.url, "--yes")
    pay.release("2.0", manifest=needs(geo, ">=2"))
    for room in range(7):  # two mods of two files, the lock, the history and the steps

        def write(file, left=iter(range(room))):  # noqa: B008
            if next(left, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch:
            patch.setattr("hardpoint.mods.change.os", SimpleNamespace(**vars(os) | {"fsync": write}))
            assert os.strerror(errno.ENOSPC) in admin.is_refused("update", "pay")
    admin.does("update", "pay")


KILLED = """
import os, sys
from hardpoint.cli import main
left = int(sys.argv.pop(1))
def count(event, args):
    global left
    if event in ("os.rename", "os.remove", "shutil.rmtree") and str(args[0]).startswith(os.getcwd()):
        left -= 1
        if left < 0:
            os._exit(9)
sys.addaudithook(count)
main()
"""


@pytest.mark.slow
def test_a_kill_at_any_step_leaves_the_old_versions_or_the_new(admin, server, geo, tmp_path_factory):
    pay = server.repository("pay").release("1.0", manifest=needs(geo, "<2"))
    admin.does("add", pay.url, "--yes")
    pay.release("2.0", manifest=needs(geo, ">=2"))
    admin.rig.write("mods/pay/notes.txt", "mine")
    outcomes = []
    for step in range(3, 99):
        folder = shutil.copytree(admin.rig.folder, tmp_path_factory.mktemp("killed"), dirs_exist_ok=True)
        command = [sys.executable, "-c", KILLED, str(step), "mods", "update", "pay"]
        status = subprocess.run(command, cwd=folder, capture_output=True, timeout=100).returncode
        with Host.open(folder, watch=False) as host:
            outcomes.append(found := {each.id: each.version for each in host.mods() if each.status == "running"})
        assert found in ({"pay": "1.0", "geo": "1.5"}, {"pay": "2.0", "geo": "2.0"})
        assert f'version = "{found["geo"]}"' in (folder / "mods.lock").read_text()
        assert list(files_under(folder).values()).count(b"mine") == 1
        admin.does("update", "pay", "--mission", folder)
        if status != 9:
            break
    assert (status, outcomes[0]["pay"], outcomes[-2]["pay"]) == (0, "1.0", "2.0")


def test_a_lock_of_format_1_opens_and_a_broken_or_newer_one_is_named(admin):
    shutil.copy(ROOT / "tests/samples/0.3.0/mods.lock", ".")
    assert admin.does("list").splitlines()[1].split()[:2] == ["hill", "1.0.0"]
    lock = (admin.rig.folder / "mods.lock").read_text()
    admin.rig.write("mods.lock", lock.replace('"1.0.0"', '"abc"'))
    assert "mods.lock:6" in admin.is_refused("list")
    admin.rig.write("mods.lock", "format = 2")
    assert "newer Hardpoint" in admin.is_refused("sync")
    admin.rig.write("mods.lock", '[mods."../x"]\nsource = "hill"\nversion = "1"\nhash = ""')
    assert "mods.lock:1" in admin.is_refused("sync")
    with pytest.raises(MissionError, match=r"mods\.lock:1"):
        admin.rig.open()


@pytest.mark.skipif(os.name != "nt", reason="only Windows protects open files")
@pytest.mark.parametrize("held", ["mods/pay", "mods.lock"])
def test_an_update_waits_for_a_program_that_is_looking_at_its_files(admin, server, monkeypatch, held):
    """On Windows, nothing can be moved while a virus scanner, or the host's own watcher, has it open."""
    repository = server.repository("pay").release("1.0")
    admin.does("add", repository.url, "--yes")
    repository.release("1.1")
    with os.scandir(held) if held == "mods/pay" else open(held, "rb") as looking:  # noqa: PTH123
        assert "close what has a mod's files open" in admin.is_refused("update", "pay")
        waiting = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: looking.close())
        monkeypatch.setattr("hardpoint.system.patience.time", waiting)
        admin.does("update", "pay")
    assert admin.versions() == {"pay": "1.1"}


def test_a_change_that_was_made_is_no_error_though_it_cannot_be_tidied_up(admin, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EIO, "the disk does not answer")

    admin.does("add", "hill", "--yes")
    with monkeypatch.context() as patch:
        patch.setattr("hardpoint.mods.change.Change._finish", refuse)
        said = admin.does("remove", "hill")
    assert ("Removed hill." in said, "the disk does not answer" in said) == (True, True)
    admin.does("rollback", "hill", "--yes")
    assert list(admin.versions()) == ["hill"]
