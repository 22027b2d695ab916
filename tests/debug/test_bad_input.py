"""What must not go wrong: endless expressions, huge values, other people's journals, secrets, and leftovers."""

import re
import socket
import subprocess
import time

import psutil
import pytest

from editor import Refused
from hardpoint.debug import wire
from support import COMMAND, _lives, on_start, wait_for

pytestmark = pytest.mark.slow


def test_a_pause_and_endless_lua_count_against_no_limit(editor, rig, lua, record):
    main = lua('hp.after(1, function()\n  local n = 1\n  hp.log("then " .. n)\nend)')
    editor.launch(record(2, **{"host.limits": {"frame_ms": 20}}), {main: [3]})
    editor.stopped()
    for code in (
        "while true do pcall(function() while true do end end) end",
        'local s = "x" while true do s = s .. s end',
    ):
        with pytest.raises(Refused, match="cut off"):
            editor.value(code)
    with pytest.raises(Refused, match="cannot set the local 'n'"):
        editor.value("n = 2")
    assert (editor.value("n"), editor.finish()) == ("1", 0)
    assert "The events are the same as the recorded ones." in editor.output()


def test_endless_python_is_cut_off_even_within_one_long_call(editor, rig):
    main = rig.mod(
        "m.py", on_start('def later():\n    n = 1\n    hp.log("then")\n    hp.log("and then")\nhp.after(1, later)')
    )
    editor.launch(rig.folder, {main: [6]})
    editor.stopped()
    with pytest.raises(Refused, match="cut off after 1 s"):
        editor.value("while True: pass")
    with pytest.raises(Refused, match="cannot set the name 'n'"):
        editor.value("n = 2")
    time.sleep(0.5)
    assert editor.go("next") == "m.py:7"
    with pytest.raises(Refused, match="played up to here again"):
        editor.value("sum(range(10**14))")
    assert (editor.stopped(), editor.value("n")) == ("m.py:7", "1")
    assert "failed" not in editor.output()


@pytest.mark.parametrize("language", ["lua", "py"])
def test_a_huge_circular_value_comes_in_pages(editor, rig, language):
    sources = {
        "lua": "local big = {}\nfor n = 1, 250000 do big[n] = n end\nbig[1] = big\nerror('here')",
        "py": "big = list(range(1, 250001))\nbig[0] = big\n1 / 0",
    }
    rig.mod(f"m.{language}", sources[language])
    editor.launch(rig.folder)
    editor.stopped()
    big = editor.evaluated("big")
    assert (big["indexedVariables"], len(big["result"]) < 400) == (250000, True)
    assert [each["value"] for each in editor.entries(big, filter="indexed", start=200000, count=2).values()] == [
        "200001",
        "200002",
    ]
    assert editor.entries(big, filter="named") == {}
    first = list(editor.entries(big).values())
    assert (len(first), first[0]["indexedVariables"], first[-1]["value"]) == (101, 250000, "249,900 more")
    assert next(iter(editor.entries(first[-1]).values()))["value"] == "101"


def test_looking_runs_none_of_the_mods_code_and_the_sandbox_stays_shut(editor, rig, lua):
    main = lua("""
        local function trap() hp.state.ran = true return 1 end
        local sly = setmetatable({ a = 1 }, { __index = trap, __tostring = trap, __len = trap, __pairs = trap })
        hp.log(type(debug) .. type(import) .. type(python))
    """)
    editor.launch(rig.folder, {main: [3]})
    editor.stopped()
    assert (editor.scope()["sly"], editor.scope("hp.state")) == ("{a = 1}", {})
    assert editor.value("{ debug, import, python, io, load, loadstring, getfenv }") == "{}"
    with pytest.raises(Refused):
        editor.value("\x1bLuaQ")
    editor.ask("continue", threadId=1)
    while "nilnilnil" not in editor.event("output")["body"]["output"]:
        pass


def test_secrets_stay_hidden(editor, rig):
    rig.write("mods/m/mod.toml", '[settings]\ntoken = ""')
    rig.write("mission.toml", '[m]\ntoken = "hunter2-hunter2"')
    main = rig.mod(
        "m/main.py",
        on_start('token = hp.settings["token"]\nprint(token)\nhp.state[token] = [token]\nraise ValueError(token)'),
    )
    editor.launch(rig.folder, {main: [{"line": 6, "logMessage": "is {token}"}]})
    editor.stopped()
    seen = [editor.scope(), editor.scope("hp.state"), editor.value("token"), editor.value("hp.settings"), editor.events]
    with pytest.raises(Refused) as refused:
        editor.value("int(token)")
    assert (editor.value("len(token)"), "hunter2" in f"{seen} {refused.value}") == ("15", False)


def test_another_machines_python_needs_trust(rig, record, monkeypatch, request):
    main = rig.mod("m.py", on_start("hp.log('ran')"))
    with monkeypatch.context() as patch:
        patch.setenv("HARDPOINT_CACHE_DIR", str(rig.folder / "another machine"))
        journal = record(1)
    with pytest.raises(Refused, match='set "trust": true'):
        request.getfixturevalue("editor").launch(journal)
    editor = type(request.getfixturevalue("editor"))(rig.folder)
    request.addfinalizer(editor.close)
    editor.launch(journal, {main: [4]}, trust=True)
    assert editor.stopped() == "m.py:4"


def test_it_shows_each_version_as_it_ran_and_finds_the_lines_of_an_edited_copy(editor, rig, record):
    source = "hp.every(1, function()\n  hp.state.n = {}\n  hp.state.last = true\nend)"
    main = rig.mod("m.lua", source.format(1))
    journal = record(2, lambda: rig.save("m.lua", source.format(2)))
    rig.mod("m.lua", "local new\n" + source.format(3))
    editor.launch(journal, {main: [3, 4]})
    for version in "12":
        assert (editor.go() if version == "2" else editor.stopped()) == "m.lua:3"
        text = editor.ask("source", sourceReference=editor.frames[0]["source"]["sourceReference"])["content"]
        assert f"hp.state.n = {version}" in text
    assert ["give `mods`" in each.get("message", "") for each in editor.mark(main, 3, 4)] == [True, False]


def test_mods_gives_the_working_copy(editor, rig, record):
    rig.mod("m.lua", "hp.after(1, function() end)")
    journal = record(2)
    main = rig.mod("m.lua", "hp.after(1, function()\n  local mended = true\nend)")
    editor.launch(journal.parent / "night.journal", {main: [2]}, mods=[str(main)])
    editor.stopped()
    assert editor.frames[0]["source"] == {"name": "m.lua", "path": str(main)}
    rig.mod("m.lua", "hp.after(1, function()\n  local mended = 2\nend)")
    editor.go("stepBack")
    assert "m.lua has changed since the launch" in editor.output()


def test_a_breakpoint_in_a_file_that_no_mod_loads_is_unverified(editor, rig, record):
    journal, stray = record(1), rig.write("notes/stray.lua", "local a = 1")
    assert [each["verified"] for each in editor.launch(journal, {stray: [1], rig.folder / "gone.lua": [1]})] == [
        False
    ] * 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"program": "nowhere"}, "no such file or folder"),
        ({"program": 7}, r"Expected `str`, got `int` - at `\$.program`"),
        ({"from": "1:75"}, "40:00"),
        ({"mods": ["nowhere"]}, "nowhere"),
    ],
)
def test_a_launch_that_cannot_be_is_refused_with_its_cause(editor, rig, arguments, words):
    editor.ask("initialize", adapterID="hardpoint")
    with pytest.raises(Refused, match=words):
        editor.ask("launch", **{"program": str(rig.folder)} | arguments)


def test_it_never_reaches_a_live_game(editor, rig):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = f'"world.source": "bridge://127.0.0.1:{taken.getsockname()[1]}"'
        test = rig.write("test_live.py", f"def test_live(game):\n    game.open(live=True, settings={{{settings}}})")
        editor.launch(test, failures=False)
        assert (editor.finish(go_on=False), "never attaches to a live game" in editor.output()) == (1, True)
    with pytest.raises(Refused, match="never attaches"):
        editor.ask("attach")


def test_a_mod_that_ends_the_process_ends_the_session(editor, rig):
    rig.mod("m.py", on_start("import os\nhp.after(1, lambda: os._exit(3))"))
    editor.launch(rig.folder)
    assert (editor.finish(go_on=False), "crashed" in editor.output()) == (3, True)


def test_when_the_editor_goes_so_does_what_a_mod_has_started(editor, rig):
    main = rig.mod(
        "m.py",
        on_start("import subprocess\nsubprocess.Popen(['sleep', '100'], start_new_session=True)\nhp.log('started')"),
    )
    editor.launch(rig.folder, {main: [6]})
    editor.stopped()
    family = editor.family()[1:]
    assert [each.name() for each in family][-1] == "sleep"
    editor.process.kill()
    wait_for(lambda: not any(map(_lives, family)))


@pytest.mark.parametrize("first_line", [b"", b"POST / HTTP/1.1\r\n"])
def test_a_port_is_on_loopback_and_serves_an_editor_but_no_web_page(first_line):
    with subprocess.Popen([*COMMAND, "debug", "--port", "0"], stdout=subprocess.PIPE, text=True) as adapter:
        try:
            port = int(re.search(r":(\d+)", adapter.stdout.readline())[1])
            assert [each.laddr.ip for each in psutil.Process(adapter.pid).net_connections()] == ["127.0.0.1"]
            socket.create_connection(("127.0.0.1", port)).close()
            with socket.create_connection(("127.0.0.1", port)) as line, line.makefile("rwb") as stream:
                stream.write(first_line)
                wire.MessageWriter(stream).send({"type": "request", "seq": 1, "command": "initialize"})
                assert next(wire.messages(stream), {}).get("success") == (None if first_line else True)
            assert adapter.wait(30) == 0
        finally:
            adapter.kill()
