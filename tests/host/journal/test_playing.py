"""A run is recorded through the `Host` library, and replayed somewhere else."""

import shutil
from functools import partial

import msgspec
import pytest

from hardpoint import Host, MissionError, hookimpl
from hardpoint.core.event_text import event_line
from hardpoint.journal.reader import Reader
from hardpoint.journal.writer import Writer
from support import corpus, on_start, unit


@pytest.fixture
def night(rig, tmp_path_factory):
    """Opens the rig's mission, recorded to `night.file`."""
    file = tmp_path_factory.mktemp("desk") / "night.journal"

    class Keeper:
        @hookimpl
        def on_start(self, hp):
            hp.admin.record(lambda header: Writer(file, header, 2**30, lambda size: True, print))

    def begin(*args, **options):
        return rig.open(*args, plugins={"keeper": Keeper}, **options)

    begin.file = file
    return begin


def replay(rig, file, **options):
    rig.host.close()
    shutil.rmtree(rig.folder, ignore_errors=True)
    seen = []
    with Host.open(file, listeners=[seen.append], **options) as host:
        host.run(speed=None)
    assert not rig.folder.exists()
    return host.replay, seen


def assert_the_same(rig, file):
    played, seen = replay(rig, file)
    assert (list(map(event_line, seen)), played.difference) == (list(map(event_line, rig.seen)), None)
    assert (played.ended, played.notes, played.unmatched) == (True, [], {})


def test_state_saves_settings_the_date_and_background_work_repeat(rig, night):
    rig.write("mods/p/mod.toml", "persist = true\n[settings]\nword = 'a'")
    rig.mod("p/main.py", on_start("""
        import os
        hp.state["runs"] = hp.state.get("runs", 0) + 1
        hp.log((hp.state, hp.settings.word, hp.wall_time(), hp.random()))
        hp.background(lambda: os.urandom(4).hex(), lambda result, error: hp.log(result))"""))  # fmt: skip
    rig.open().close()
    rig.seen.clear()
    host = night([unit("T")], {"world.terrain": {"hills": 300, "size": 4000}}, seed=7, watch=True)
    rig.until(lambda: len(rig.logs()) == 2)
    rig.mod("l.lua", 'hp.every(1, function() hp.log(hp.use("world").height(5, hp.now())); error("no") end)')
    rig.write("mission.toml", "p.word = 'b'")
    while len(rig.logs("p")) < 4 or not rig.failures():
        host.run(0.25, speed=5)
    host.reload("l")
    host.advance(30)
    assert_the_same(rig, night.file)


def test_events_of_any_spelling_and_the_idle_frames_around_them_repeat(rig, night):
    data = "{'name': 'Zo\\xeb', 'small': 1e-7, 'large': 1e22, 'keys': {2: 'b', 'a': 1}}"
    rig.mod("p.py", on_start(f"hp.after(1.5, lambda: hp.emit('p.odd', {data}))"))
    night().advance(2.35)
    assert len(rig.events("p.odd")) == 1
    assert_the_same(rig, night.file)


def test_a_miz_and_its_scripts_come_with_the_journal(rig, night):
    shutil.copyfile(corpus("miz/syria-small.miz"), rig.folder / "a.miz")
    rig.mod("l.lua", 'hp.every(1, function() hp.log(#hp.use("world").names()) end)')
    night(settings={"world.source": "a.miz"}).advance(3)
    assert_the_same(rig, night.file)


@pytest.mark.parametrize("work", ["while True: pass", "hp.dry or sum(range(10**8))"], ids=["anywhere", "only there"])
def test_a_mod_is_stopped_at_its_time_limit_where_it_was(rig, night, work):
    rig.mod("slow.py", on_start(f"def work():\n    hp.log('began')\n    {work}\nhp.every(1, work)"))
    night(settings={"host.limits.frame_ms": 20}).advance(3)
    assert rig.failure().phase == "limit"
    assert_the_same(rig, night.file)


def test_a_mod_that_is_not_deterministic_parts_from_the_record_and_plays_on(rig, night):
    rig.mod("p.py", "import os\n" + on_start("hp.every(1, lambda: hp.log(os.urandom(9) if hp.now() == 2 else 'same'))"))
    night().advance(4)
    played, seen = replay(rig, night.file)
    assert (played.difference.number, '"t": 2.0' in played.difference.replayed[0], len(seen)) == (
        4,
        True,
        len(rig.seen),
    )


def test_a_working_copy_takes_the_place_of_every_recorded_version(rig, night):
    rig.mod("m.lua", 'hp.log("first")')
    night().advance(1)
    rig.save("m.lua", 'hp.log("second")')
    (copy := night.file.with_name("m.lua")).write_text('require("hardpoint").log("mended")')
    played, seen = replay(rig, night.file, mods=[copy])
    assert ([each.data.text for each in seen if each.event == "log"], bool(played.difference)) == (["mended"], True)


def test_python_from_another_machine_needs_trust(rig, night, monkeypatch, tmp_path_factory):
    rig.mod("p.py", on_start("hp.log('ran')"))
    night().advance(1)
    rig.host.close()
    monkeypatch.setenv("HARDPOINT_CACHE_DIR", str(tmp_path_factory.mktemp("another machine")))
    with pytest.raises(MissionError, match=r"not recorded on this machine.*p\.py.*--trust"):
        Host.open(night.file)
    assert replay(rig, night.file, trust=True)[0].difference is None


@pytest.mark.parametrize("settings", [{"p.password": "hunt2"}, {"p": {"password": "hunt2"}}])
def test_a_short_password_from_the_embedding_program_stays_out(rig, night, settings):
    rig.write("mods/p/mod.toml", "[settings]\npassword = ''")
    rig.mod("p/main.lua", "hp.log(#hp.settings.password)")
    night(settings=settings).advance(1)
    assert_the_same(rig, night.file)
    assert "hunt2" not in repr(Reader(night.file).header)


def test_python_that_holds_a_secret_needs_no_trust_where_it_was_recorded(rig, night):
    rig.mod("p/main.py", on_start("hp.log(len('swordfish99'))"))
    rig.write("mods/p/mod.toml", "[settings]\npassword = 'swordfish99'")
    night().advance(1)
    assert_the_same(rig, night.file)


def test_a_background_result_is_recorded_as_it_came_though_the_mod_changes_it(rig, night):
    rig.mod("p.py", on_start("hp.background(lambda: [1, 2], lambda result, error: hp.log(result.pop()))"))
    night()
    rig.until(rig.logs)
    assert_the_same(rig, night.file)


def test_a_mod_that_holds_some_other_file_is_damage(rig, night):
    rig.mod("p.py", on_start("hp.log('ran')"))
    night().advance(1)
    rig.host.close()
    reader, damaged = Reader(night.file), night.file.with_name("damaged.journal")
    writer = Writer(damaged, reader.header, 2**30, lambda size: True, print)
    for record in reader:
        packed = msgspec.msgpack.encode(record).replace(b"\xa4p.py", b"\xa5p.lua")
        writer.add(partial(msgspec.msgpack.decode, packed))
    writer.close()
    with pytest.raises(MissionError, match=r"is damaged: .*p\.py' holds some other file"):
        Host.open(damaged)


@pytest.mark.parametrize("setting", ["url = 'https://stats.example/hardpoint'", "password = 'hardpoint'"])
def test_a_secret_that_is_a_word_of_every_mod_leaves_the_mods_whole(rig, night, setting):
    rig.write("mods/p/mod.toml", f"[settings]\n{setting}")
    rig.mod("p/main.lua", 'hp.log("ran")')
    night().advance(1)
    assert_the_same(rig, night.file)


def test_a_url_is_hidden_whole_but_a_plain_word_in_its_path_is_left_elsewhere(rig, night):
    rig.write("mods/p/mod.toml", "[settings]\nurl = 'https://stats.example/position'")
    rig.mod("p/main.lua", 'hp.log(hp.settings.url) hp.log(hp.use("world").unit("T").position.x)')
    night([unit("T", x=7)]).advance(1)
    _, seen = replay(rig, night.file)
    assert [each.data.text for each in seen if each.event == "log"] == ["https://stats.example/xxxxxxxx", "7"]
    assert "example/position" not in repr(list(Reader(night.file)))


def test_a_long_path_of_plain_words_is_hidden_by_itself_too(rig, night):
    rig.write("mods/p/mod.toml", "[settings]\nurl = 'https://push.example/our_own_squadron_topic'")
    rig.mod("p/main.lua", 'hp.log("sent to " .. hp.settings.url:match("[^/]+$"))')
    night().advance(1)
    _, seen = replay(rig, night.file)
    assert [each.data.text for each in seen if each.event == "log"] == ["sent to " + "x" * 22]
    assert "our_own_squadron_topic" not in repr(list(Reader(night.file)))
