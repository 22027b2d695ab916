"""What `hardpoint state` does with the files that it finds."""

from hardpoint.storage import database
from hardpoint.storage.store import FILES
from support import hardpoint, row_of, state_in


def saved_files(rig):
    (rig.folder / ".hardpoint").mkdir()
    files = [rig.folder / ".hardpoint" / name for name in FILES]
    for file in files:
        database.create(file, {"old": row_of({"n": 7})})
    return files


def test_a_restore_keeps_each_file_and_so_its_owner_and_mode(rig):
    files = saved_files(rig)
    for file in files:
        file.chmod(0o600)
    before = [(file.stat().st_ino, file.stat().st_mode) for file in files]
    hardpoint("state", "restore", "new", rig.folder, "--from", "old", check=True)
    assert [(file.stat().st_ino, file.stat().st_mode) for file in files] == before
    assert [state_in(database.read(file)["new"]) for file in files] == [{"n": 7}] * 2


def test_damaged_files_are_not_called_empty(rig):
    for file in saved_files(rig):
        file.write_bytes(b"junk" * 2000)
    result = hardpoint("state", "show", "old", rig.folder)
    assert (result.returncode, "only damaged state files" in result.stderr) == (2, True)


def test_with_nothing_saved_show_says_how_to_keep_state(rig):
    rig.write("mission.toml", "")
    assert "put persist = true" in hardpoint("state", "show", "old", rig.folder).stderr
