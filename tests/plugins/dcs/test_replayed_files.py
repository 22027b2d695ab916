"""A journal holds all that scripts found on the disk."""

import shutil

import pytest

from dcs_missions import play
from support import hardpoint


@pytest.fixture
def outside(tmp_path_factory):
    return tmp_path_factory.mktemp("outside")


def record(rig, script, settings, **options):
    return play(rig, script, settings=settings | {"journal.file": "night.journal"}, **options)


def assert_replays_without(folder, rig):
    rig.host.close()
    shutil.rmtree(folder)
    replay = hardpoint("replay", rig.folder / "night.journal", "--diff")
    assert replay.returncode == 0, replay.stdout + replay.stderr
    assert not folder.exists()


def test_scripts_replay_without_their_files(rig, outside):
    for name, text in {
        "work.lua": """
            local a, missing = dofile("C:/lib/a/init.lua"), loadfile("C:/lib/init.lua")
            env.info(a .. tostring(missing) .. dofile("C:/lib/b/init.lua"))
            timer.scheduleFunction(loadfile("C:/lib/bad.lua"), nil, 1)
            timer.scheduleFunction(function() error("mine") end, nil, 1)
        """,
        "a/init.lua": "return 'a' -- caf\xe9",
        "b/init.lua": "return 'b'",
        "bad.lua": "error('theirs')",
    }.items():
        (outside / name).parent.mkdir(exist_ok=True)
        (outside / name).write_text(text, encoding="cp1252")
    settings = {"dcs.paths": {"C:/lib": str(outside)}, "dcs.replace": {"script.lua": str(outside / "work.lua")}}
    record(rig, "", settings).advance(2)
    assert rig.logs("dcs_mission") == ["anilb"]
    assert len(rig.failures()) == 2
    assert_replays_without(outside, rig)


def test_a_granted_folder_replays_as_it_was_at_each_moment(rig, outside):
    (outside / "state.lua").write_text("return 1")
    (outside / "old.txt").write_text("kept")
    script = """
        env.info(dofile(lfs.writedir() .. "state.lua") .. io.open("old.txt"):read("*a") .. lfs.dir("")())
        io.open("state.lua", "w"):write("return 22"):close()
        env.info(require("state") .. lfs.attributes("old.txt", "size") .. tostring(lfs.mkdir("old.txt")))
        env.info(tostring(os.rename("old.txt", "new.txt")) .. tostring(os.remove("new.txt")))
    """
    record(rig, script, {"dcs.folder": str(outside)}).advance(1)
    assert rig.logs("dcs_mission") == ["1keptold.txt", "224false", "truetrue"]
    assert_replays_without(outside, rig)


def test_a_save_of_a_script_replays(rig, outside):
    (outside / "tool.lua").write_text("env.info('one')")
    record(rig, "dofile('C:/lib/tool.lua')", {"dcs.paths": {"C:/lib": str(outside)}}, watch=True)
    (outside / "tool.lua").write_text("env.info('one') -- saved")
    rig.until(lambda: rig.logs("dcs_mission") == ["one", "one"])
    assert_replays_without(outside, rig)


def test_a_missing_replacement_fails_in_the_same_words(rig, outside):
    (outside / "work.lua").write_text("")
    record(rig, "", {"dcs.replace": {"script.lua": str(outside / "wrok.lua")}}).advance(1)
    assert "work.lua" in rig.failure().message
    assert_replays_without(outside, rig)
