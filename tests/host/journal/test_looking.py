"""Looking into a failure and steering a replay, with no editor."""

import json
import re
import subprocess
from contextlib import contextmanager

import pytest

from hardpoint import HardpointError, Host, parse_time
from hardpoint_plugins.kit.testing.game import Game
from hardpoint_plugins.kit.testing.peer import ModError
from ports import free_port
from support import COMMAND, Process, hardpoint, on_start, wait_for

COUNTER = """
local seen = { ticks = 0 }
hp.state.n = 0
hp.every(1, function()
  hp.state.n, seen.ticks = hp.state.n + 1, seen.ticks + 1
  if hp.state.n == 70 then hp.emit("m.alarm", { level = 3 }) end
end)
function peek() return seen end
count, movers = coroutine.wrap(function() for n = 1, 9 do coroutine.yield(n) end end), hp.system("s", function() end)
count()
hp.on("m.alarm", function(alarm)
  local who, squad = nil, { "Ann", size = 2 }
  hp.log(who.name)
end)
"""


def recorded(rig, seconds=80, **settings):
    with rig.open(settings={"journal.file": "night.journal", **settings}) as host:
        host.advance(seconds)
    return rig.folder / "night.journal"


def explained(rig, seconds=2):
    texts = []
    rig.open(explain=texts.append).advance(seconds)
    return [re.sub(r"at .*[/\\]", "at ", line) for text in texts for line in text.splitlines()]


@pytest.mark.parametrize(("text", "seconds"), [("90", 90), ("40:00", 2400), ("1:05:00", 3900), (" 75:30.5", 4530.5)])
def test_a_time_as_people_type_it(text, seconds):
    assert parse_time(text) == seconds


@pytest.mark.parametrize("text", ["1:75", "1:5", "1:75:00", "-1", "nan", "1:00:00:00", ""])
def test_what_is_no_time(text):
    with pytest.raises(HardpointError, match="40:00"):
        parse_time(text)


def test_a_milestone_and_a_test_take_times_too(rig):
    rig.write("mission.toml", '[[milestones.entries]]\nname = "Dawn"\nat = "1:05"\n')
    game = Game(rig.write("test_dawn.py", ""))
    game.play_to("1:00")
    game.advance("0:04")
    assert game.events("milestone_reached") == []
    assert (game.run_until("milestone_reached").name, round(game.now())) == ("Dawn", 65)
    game.close()


def test_a_replay_shows_the_failing_functions_values_and_its_event(rig, lua):
    lua(COUNTER)
    result = hardpoint("replay", recorded(rig), "--diff", "--profile", "--from", "1:00", "--for", "0:30", check=True)
    lines = [line.strip() for line in result.stdout.splitlines()]
    after = lines[next(n for n, line in enumerate(lines) if line.startswith("Values at")) + 1 :]
    assert after[:4] == [
        "alarm = {level = 3}",
        "who = nil",
        'squad = {"Ann", size = 2}',
        "The event 'm.alarm': {'level': 3}",
    ]
    assert "every 1 s" in result.stdout


def test_a_replay_takes_settings(rig):
    rig.write("mods/m/mod.toml", "[settings]\ncode = 1")
    rig.mod("m/main.lua", 'hp.log("code " .. hp.settings.code)')
    result = hardpoint("replay", recorded(rig, 1), "--set", "m.code=2", "--diff")
    assert (result.returncode, "code 2" in result.stdout) == (1, True)


def test_a_test_shows_them_too(rig):
    rig.mod("m.py", on_start('def hear(event):\n    left = {"fuel": 0}\n    1 / left["fuel"]\nhp.on("m.go", hear)'))
    game = Game(rig.write("test_m.py", ""))
    with pytest.raises(ModError, match=r"left = \{'fuel': 0\}\nThe event 'm.go': \{'n': 1\}"):
        game.emit("m.go", {"n": 1})
    game.close()


def test_the_values_are_those_of_the_function_that_failed(rig, lua):
    lua("""
        local function check(amount) if amount < 0 then error("below zero", 2) end end
        hp.after(1, function() local debt = -5 local _ = check(debt) end)
        hp.after(1, function()
          local outer = 1
          coroutine.wrap(function() local inner = 2 inner.x = 1 end)()
        end)
        hp.every(0.5, function() local again = {} again[nil] = 1 end)
    """)
    assert [line for line in explained(rig) if "=" in line] == ["  again = {}", "  debt = -5", "  inner = 2"]


def test_a_failure_in_a_service_shows_both_mods(rig):
    rig.mod("a.lua", 'hp.provide("a", { f = function(given) return given.x.y end })')
    rig.mod("b.py", on_start('sent = {"z": 1}\nhp.use("a").f(sent)'))
    assert explained(rig) == ["Values at a.lua:1:", "  given = {z = 1}", "Values at b.py:5:", "  sent = {'z': 1}"]


def test_showing_values_runs_no_code_of_the_mods_and_no_secret_shows(rig):
    rig.write("mods/m/mod.toml", '[settings]\ntoken = ""')
    rig.write("mission.toml", "[m]\ntoken = 'hun\"ter2-\\hunter2'")
    body = """
        class Sly:
            def __repr__(self): return hp.log('ran')
        sly, ring, token = Sly(), [], hp.settings["token"]
        sly.ring, held = ring, [ValueError(sly), {1: sly}.values(), __import__('functools').partial(abs, sly)]
        ring.append(ring)
        spelt, gone = [token.encode(), ValueError(token), hp.settings], __import__('weakref').proxy(Sly())
        1 / 0
    """
    rig.mod("m/main.py", on_start(body))
    lines = explained(rig)
    assert {"  sly = Sly(ring=[[...]])", "  ring = [[[...]]]"} <= set(lines)
    assert ("  held = [ValueError(Sly(...)), dict_values(Sly(...)), <partial>]" in lines, rig.logs()) == (True, [])
    assert [("hun" in line) for line in lines if "token" in line] == [False, False]


@pytest.mark.parametrize(
    ("code", "changes"),
    [
        ("hp.state", False),
        ('local n = hp.state.n print(n, #hp.use("world").units(), hp.wall_time()) return peek()', False),
        ("hp.state.n = 99", True),
        ("peek().ticks = 0", True),
        ("new = 1", True),
        ("count()", True),
        ("movers.add({})", True),
        ("math.random()", True),
        ("hp.after(500, function() end)", True),
        ('hp.use("world").set_flag("f", 1)', True),
        ('hp.use("world").move("Tank", { x = 5, z = 5 })', True),
    ],
)
def test_a_replay_knows_whether_the_prompt_has_changed_it(rig, lua, code, changes):
    lua(COUNTER)
    tank = {"name": "Tank", "side": "red", "kind": "vehicle", "position": {"x": 0, "z": 0}}
    with Host.open(recorded(rig, 10, **{"world.units": [tank]})) as host:
        host.advance(5)
        host._entrance.call(host._admin.replay.at_prompt, lambda: host._admin.evaluate("m", code))
        host.advance(10)
    assert host.replay.changed_at == (5 if changes else None)
    assert changes or host.replay.difference is None


@contextmanager
def watched(journal, *flags):
    output = journal.with_name("output.txt")
    with (
        output.open("w") as file,
        subprocess.Popen([*COMMAND, "replay", journal, *map(str, flags)], stdout=file) as replay,
    ):
        try:
            wait_for(lambda: "#token=" in output.read_text(), seconds=60)
            yield replay, output
        finally:
            replay.terminate()


def steer(*words):
    now = json.loads(hardpoint("ctl", *words, "--json", check=True).stdout)["replay"]
    return now["state"], round(now["t"], 2)


@pytest.mark.slow
def test_ctl_steers_a_replay_and_its_prompt_reads_it(rig):
    rig.mod("m.lua", COUNTER)
    events = rig.folder / "events.jsonl"
    night = recorded(rig, **{"console.port": free_port()})  # going back lets go of the port for a moment
    with watched(night, "--paused", "--events", events) as (replay, output):
        assert [steer("step"), steer("goto", "0:30"), steer("goto", "failure")] == [
            ("paused", 0.05), ("paused", 30), ("paused", 70),
        ]  # fmt: skip
        assert hardpoint("ctl", "eval", "m", "hp.state").stdout.strip() == "{n = 70}"
        assert "left the record" in hardpoint("ctl", "eval", "m", "hp.state.n = 0").stdout
        assert steer("goto", "10") == ("paused", 10)
        assert hardpoint("ctl", "eval", "m", "hp.state.n").stdout.strip() == "10"
        assert "is no time" in hardpoint("ctl", "goto", "soon").stderr
        assert hardpoint("ctl", "reload").returncode == 1
        assert [steer("speed", "0.01")[0], steer("pause")[0], steer("goto", "2:00")] == [
            "playing",
            "paused",
            ("ended", 80),
        ]
        assert "Go to an earlier time" in hardpoint("ctl", "resume").stderr
        assert ("replay: ended" in hardpoint("ctl", "status").stdout, replay.poll()) == (True, None)
    assert output.read_text().count("Console: ") == 2
    assert len(set(re.findall(r"Console: \S+", output.read_text()))) == 1
    assert events.read_text().count("mod_started") == 1


@pytest.mark.slow
def test_a_replay_that_nobody_watches_ends(rig):
    rig.mod("m.lua", COUNTER)
    assert "are the same" in hardpoint("replay", recorded(rig, 3), "--speed", 10, check=True).stdout


@pytest.mark.slow
def test_it_has_the_recorded_port_but_not_the_address_or_the_token(rig):
    console = {"console.port": (port := free_port()), "console.host": "0.0.0.0", "console.token": "a" * 20}
    with watched(recorded(rig, 3, **console), "--paused") as (_, output):
        assert re.search(rf"http://127.0.0.1:{port}/#token=(?!<|aaaa|xxxx)", output.read_text())
        assert "without TLS" not in output.read_text()


@pytest.mark.slow
def test_what_is_meant_for_a_replay_never_reaches_the_running_mission(rig):
    rig.mod("m.lua", "hp.state.dry = hp.dry")
    with watched(recorded(rig, 3), "--paused"), Process(rig.folder, rig.folder, "--set", "console.port=0") as live:
        wait_for(lambda: "#token=" in live.output(), seconds=60)
        ask = ("ctl", "eval", "m", "hp.state.dry")
        assert "choose a host" in hardpoint(*ask, cwd=rig.folder).stderr
        answers = [hardpoint(*ask, "--mission", each, cwd=rig.folder).stdout.strip() for each in ("night.journal", ".")]
        assert answers == ["true", "false"]
        assert "replay: paused" in hardpoint("ctl", "step", cwd=rig.folder).stdout
