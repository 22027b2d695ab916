import socket
import textwrap

import pytest

from support import ROOT, on_start

UNIT = '[[world.units]]\nname = "{}"\nside = "{}"\nkind = "ship"\nposition = {{ x = 0, z = 0 }}\n'


@pytest.mark.parametrize("path", ["examples/convoy", "examples/carrier_group", "examples/defence", "mods", "mods/jtac"])
def test_what_is_shipped_has_no_problems(check, path):
    result = check(ROOT / path)
    assert (result.exit_code, result.stdout) == (0, "No problems.\n")


def test_every_broken_file_is_listed_and_a_broken_mission_file_hides_none(rig, expect):
    rig.write("mission.toml", "[host]\nwatch = poll\ntick_rate = 0\nsave_interval = 1,5\n" + UNIT.format("A", 'red" x'))
    rig.mod("a/main.lua", "(")
    rig.mod("a/lib.lua", "\nend")
    rig.mod("b/main.py", "def")
    rig.mod("b/lib.py", "(")
    rig.mod("c.lua", "error('at the start')")
    expect(
        ("mission.toml:2", "Invalid value"), ("mission.toml:3", "at least"), ("mission.toml:4", "comma"), ("mission.toml:7", "column"),
        ("mods/a/lib.lua:1", ""), ("mods/a/main.lua:2", ""), ("mods/b/lib.py:2", "SyntaxError"), ("mods/b/main.py:2", "SyntaxError"), ("mods/c.lua:1", "at the start"),
    )  # fmt: skip


def test_every_mistake_in_settings_is_listed_once_at_its_own_line(rig, expect):
    units = UNIT.format("A", "rde") + UNIT.format("B", "red") + UNIT.format("C", "bleu").replace("kind", "knid")
    rig.write("mission.toml", units + '[world.players]\nann = "A"\n[gunner]\nrange = "far"\ncdoe = 1\n[gunnre]\n')
    rig.write("mods/gunner/mod.toml", "[settings]\nrange = 1\ncode = 2")
    rig.mod("gunner/main.lua", "")
    expect(
        ("--set net.id=x", "net.id"), ("mission.toml:3", "units[#1].side"), ("mission.toml:13", "units[#3].side"), ("mission.toml:14", "'kind'"),
        ("mission.toml:19", "whole number"), ("mission.toml:20", "'code'"), ("mission.toml:21", "'gunner'"),
        args=(".", "--set", "net.id=x"),
    )  # fmt: skip


def test_a_plugins_own_rule_is_reported_at_its_line_after_entries_that_were_left_out(rig, expect):
    units = UNIT.format("A", "rde") + UNIT.format("B", "red") + UNIT.format("C", "rde") + UNIT.format("B", "red")
    rig.write("mission.toml", units)
    expect(("mission.toml:3", "[#1].side"), ("mission.toml:13", "[#3].side"), ("mission.toml:17", "[#4].name"))


def test_a_wrong_value_that_spells_a_faulty_entrys_name_is_still_listed(rig, expect):
    rig.write("mission.toml", UNIT.format("A", "rde") + UNIT.format("B", "red") + 'heading = "A"')
    expect(("mission.toml:3", "side"), ("mission.toml:11", "heading"))


def test_manifests_and_dependencies(rig, expect):
    rig.write("mods/a/mod.toml", 'version = "one"\npersits = true\n[requires]\nwrold = "*"\nb = ">=2"\n')
    rig.write("mods/b/mod.toml", 'version = "1.0"\n[requires]\na = "*"')
    rig.mod("a/main.lua", "")
    rig.mod("b/main.lua", "")
    expect(
        ("mods/a/mod.toml:1", "1.2.0"), ("mods/a/mod.toml:2", "'persist'"), ("mods/a/mod.toml:4", "'world'"),
        ("mods/a/mod.toml:5", "each other"), ("mods/a/mod.toml:5", "1.0 is installed"), ("mods/b/mod.toml:3", "each other"),
    )  # fmt: skip


def test_persist_at_the_end_of_a_manifest_is_not_passed_over(rig, check):
    rig.write("mods/a/mod.toml", "[settings]\nrange = 1\npersist = true")
    rig.mod("a/main.lua", "")
    result = check(rig.folder)
    assert result.exit_code == 0
    assert "mod.toml:3: warning: under [settings], persist" in result.stdout
    rig.open()
    assert "To keep a's state" in rig.warnings()[0]


def test_a_hook_for_a_mods_own_event_is_told_to_use_on(rig, expect):
    rig.mod("ctf.lua", 'hp.after(1, function() hp.emit("ctf.captured") end)')
    rig.write("mods/b.py", "from hardpoint import hookimpl\n@hookimpl\ndef on_ctf_captured(hp, event): pass")
    expect(("mods/b.py:2", 'hp.on("ctf.captured", f)'))


def test_misspelt_events_and_hooks_are_found_in_code_that_never_runs(rig, expect):
    rig.mod("a.lua", """
        hp.on("unit_destoryed", print)
        local api = require "hardpoint"
        local function later() api.on('unit_spwaned', print); hp.on("unit_" .. "spawned", print) end
        -- hp.on("comment", print)
        local text = [[ hp.on("text", print) ]]
        hp.on("b.fierd", print); hp.on("b.reloaded", print); hp.on("stop", print)
    """)  # fmt: skip
    rig.mod("b.py", """
        @hookimpl
        def on_strat(hp):
            hp.emit("b.fired")
            hp.emit("fired")
        @hookimpl
        def on_unit_spawend(hp, event): ...
        @hookimpl(optionalhook=True)
        def on_rain(hp, event): ...
    """)  # fmt: skip
    expect(
        ("mods/a.lua:1", "'unit_destroyed'"), ("mods/a.lua:3", "'unit_spawned'"), ("mods/a.lua:6", "'b.fired'"),
        ("mods/b.py:2", "'on_start'"), ("mods/b.py:5", "'b.fired'"), ("mods/b.py:6", "'on_unit_spawned'"),
    )  # fmt: skip


def test_milestone_tables_in_the_mission_and_in_mods(rig, expect):
    entries = """
        [[milestones.entries]]
        name = "one"
        at = -1
        units = { Ghost = { x = 0, z = 0 } }
        [[milestones.entries]]
        name = "one"
        at = 5
    """
    rig.write("mission.toml", textwrap.dedent(entries))
    rig.mod("plan.lua", 'hp.use("milestones").define({ { name = "a", at = -2 }, { name = "a", at = 1 } })')
    found = expect(
        ("mission.toml:4", "from 0 up"),
        ("mission.toml:5", "Ghost"),
        ("mission.toml:7", "repeats"),
        ("mods/plan.lua:1", "from 0 up"),
    )
    assert "repeats 'a'" in found[-1]["message"]


def test_a_mod_is_not_blamed_for_the_service_of_a_broken_one(rig, expect):
    rig.mod("a.lua", 'error("broken"); hp.provide("fuel", {})')
    rig.mod("b.lua", 'hp.use("fuel")')
    rig.mod("c.lua", 'hp.use("wrold")')
    expect(("mods/a.lua:1", "broken"), ("mods/c.lua:1", "'world'"))


def test_warnings_alone_do_not_fail_and_a_print_stays_out_of_the_json(rig, expect):
    rig.mod("a.py", "print('hello')\ndef on_start(hp): ...")
    assert expect(("mods/a.py:3", "lacks @hookimpl"), status=0)[0]["severity"] == "warning"


@pytest.mark.parametrize(
    "args", [["mods"], ["mods/a"], ["mods/a/mod.toml"], ["mods/a/main.lua"], ["other", "--mods", "mods/a"]]
)
def test_mods_can_be_checked_without_their_mission(rig, check, args):
    rig.write("other/mission.toml", "")
    rig.write("mods/a/mod.toml", "")
    rig.mod("a/main.lua", "error('no')")
    result = check(*args)
    assert result.exit_code == 1
    assert result.stdout.replace("\\", "/").splitlines() == ["mods/a/main.lua:1: no", "1 error(s), 0 warning(s)."]


@pytest.mark.parametrize(
    "args", [["absent"], ["notes"], ["notes/a.txt"], ["notes/a.miz"], [".", "--mods", "absent"], [".", "--set", "x"]]
)
def test_an_unusable_path_or_argument_exits_with_2(rig, check, args):
    rig.write("notes/a.txt", "")
    rig.write("notes/a.miz", "not a zip")
    result = check(*args)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("error: ")


def test_it_saves_nothing_serves_nothing_and_connects_to_nothing(rig, expect):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]  # taken, so a console would fail
        rig.write("mission.toml", f'[console]\nenabled = true\nport = {port}\n[net]\nurl = "nats://127.0.0.1:{port}"')
        rig.write("mods/a/mod.toml", "persist = true")
        rig.mod("a/main.py", on_start("hp.state['n'] = 1"))
        before = set(rig.folder.rglob("*"))
        expect(status=0)
        assert set(rig.folder.rglob("*")) == before
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
