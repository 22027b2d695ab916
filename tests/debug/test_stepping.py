"""Breakpoints, steps and going back, in each language."""

import pytest

from dcs_missions import write_miz
from support import on_start

pytestmark = pytest.mark.slow

# Each line does the same in both languages.
LUA = """
local total = 0
local function double(n)
  local twice = n * 2
  return twice
end
hp.every(1, function()
  local now = hp.now()
  for index = 1, 3 do
    total = total + double(index)
  end
  hp.state.total = total
  -- nothing here
  if now == 4 then error("too late") end
end)
"""
PYTHON = """
def double(n):
    twice = n * 2
    return twice
def tick(hp):

    now = hp.now()
    for index in (1, 2, 3):
        hp.state["total"] = hp.state.get("total", 0) + double(index)

    total = hp.state["total"]
    # nothing here
    if now == 4: raise ValueError("too late")
@hookimpl
def on_start(hp): hp.every(1, lambda: tick(hp))
"""


@pytest.fixture(params=["5.1", "5.4", "python"])
def main(request, rig):
    if request.param == "python":
        return rig.mod("m/main.py", PYTHON)
    rig.write("mods/m/mod.toml", f'lua = "{request.param}"')
    return rig.mod("m/main.lua", LUA)


def line_of(place):
    return int(place.rpartition(":")[2])


def number(editor, expression):
    return float(editor.value(expression))


def test_the_clients_own_way_to_a_breakpoint(editor, rig, main):
    place = {"path": str(main), "line": 3}
    editor.call("hitBreakpoint", {"program": str(rig.folder)}, place)
    editor.stopped()
    assert (editor.stop["reason"], editor.scope()) == ("breakpoint", {"n": "1"})


def test_steps_in_out_and_over(editor, main, record):
    editor.launch(record(3), {main: [9]})
    assert line_of(editor.stopped()) == 9
    editor.mark(main)
    assert [line_of(editor.go(each)) for each in ("stepIn", "next")] == [3, 4]
    assert (editor.frames[0]["name"], editor.scope()) == ("double", {"n": "1", "twice": "2"})
    assert editor.scope(frame=1)["index"] == "1"
    lines = [line_of(editor.go(each)) for each in ("stepOut", *["next"] * 5)]
    assert lines == [8, 9, 8, 9, 8, 11]
    assert editor.scope("hp.state") == ({"'total'": "12"} if main.suffix == ".py" else {})
    assert editor.finish() == 0
    assert "The events are the same as the recorded ones." in editor.output()


def test_conditions_log_points_and_lines_with_no_code(editor, main, record):
    marks = [
        {"line": 4, "condition": "n == 2 and hp.now() > 1"},
        {"line": 12, "logMessage": "sum {total}, {no.pe}"},
        99,
    ]
    standing = editor.launch(record(2), {main: marks})
    assert [(each["verified"], each["line"]) for each in standing] == [(True, 4), (True, 13), (False, 99)]
    editor.stopped()
    assert (editor.value("twice"), number(editor, "hp.now()")) == ("4", 2)
    assert editor.stop["hitBreakpointIds"] == [standing[0]["id"]]
    assert editor.finish() == 0
    assert [line[:9] for line in editor.output().splitlines() if line.startswith("sum")] == ["sum 12, <", "sum 24, <"]


def test_a_slip_in_a_condition_stops_and_says_so(editor, main, record):
    editor.launch(record(2), {main: [{"line": 4, "condition": "n ="}]})
    assert line_of(editor.stopped()) == 4
    assert "The condition `n =` failed" in editor.output()


def test_it_stops_at_a_failure_and_goes_back(editor, main, record):
    editor.launch(record(6), **{"from": "0:02"})
    assert (line_of(editor.stopped()), editor.stop["reason"]) == (13, "exception")
    assert "too late" in editor.ask("exceptionInfo", threadId=1)["description"]
    assert (float(editor.scope()["now"]), editor.value("total")) == (4, "48")
    editor.mark(main, 4)
    visited = []
    for _ in range(4):
        assert line_of(editor.go("reverseContinue")) == 4
        visited.append((number(editor, "hp.now()"), number(editor, "n")))
    assert visited == [(4, 3), (4, 2), (4, 1), (3, 3)]
    start = 15 if main.suffix == ".py" else 7
    assert [(line_of(editor.go("stepBack")), number(editor, "hp.now()")) for _ in range(3)] == [
        (start, 3), (start, 2), (start, 1),
    ]  # fmt: skip
    editor.mark(main)
    assert line_of(editor.go("reverseContinue")) == start
    assert "No breakpoint comes before this." in editor.output()
    assert (line_of(editor.go()), editor.finish()) == (13, 1)
    assert editor.output().count("started m") == 1
    assert "The events are the same as the recorded ones." in editor.output()


def test_from_passes_breakpoints_and_failures_but_not_its_own_moment(editor, main, record):
    editor.launch(record(70), {main: [7]}, **{"from": "1:05"})
    editor.stopped()
    assert number(editor, "hp.now()") == 65


def test_failures_can_be_passed(editor, main, record):
    editor.launch(record(6), failures=False)
    assert editor.finish(go_on=False) == 1
    assert "now = 4" in editor.output()


def test_a_step_into_a_service_crosses_languages(editor, rig):
    rig.mod("a.py", on_start('hp.provide("bank", {"pay": lambda n: hp.use("vault").take(n + 1)})'))
    rig.mod("b.lua", 'hp.provide("vault", { take = function(n)\n  return n * 10\nend })')
    caller = rig.mod(
        "c.lua", 'hp.after(1, coroutine.wrap(function()\n  local paid = hp.use("bank").pay(1)\n  hp.log(paid)\nend))'
    )
    editor.launch(rig.folder, {caller: [2]})
    assert [editor.stopped(), editor.go("stepIn"), editor.go("stepIn")] == ["c.lua:2", "a.py:4", "b.lua:2"]
    assert editor.stack() == ["b.lua:2", "a.py:4", "c.lua:2"]
    assert [editor.value("n", 0), editor.value("n", 1)] == ["2", "1"]
    assert (editor.go("stepOut"), editor.value("paid")) == ("c.lua:3", "20")
    assert [editor.go("stepBack"), editor.go("next")] == ["c.lua:2", "c.lua:3"]


def test_a_failure_in_a_service_has_the_frames_of_both_mods(editor, rig, lua):
    lua('hp.provide("vault", { take = function(n)\n  local held = { n }\n  return held.coins + n\nend })')
    rig.mod(
        "z.py", on_start('hp.on("z.go", lambda event: hp.use("vault").take(event["n"]))\nhp.emit("z.go", {"n": 7})')
    )
    editor.launch(rig.folder)
    editor.stopped()
    assert editor.stack() == ["main.lua:3", "z.py:4"]
    assert (editor.scope(), editor.scope("Event")) == ({"n": "7", "held": "{7}"}, {"z.go": "{'n': 7}"})


def test_a_mod_that_does_not_compile_or_start_stops_at_its_line(editor, rig):
    rig.mod("a.lua", "local x = 1\nlocal y = = 2")
    rig.mod("b.lua", "local x = 1\nx = x .. {}")
    rig.mod("c.py", on_start("left = 0\n1 / left"))
    editor.launch(rig.folder)
    assert (editor.stopped(), editor.scope()["x"]) == ("b.lua:2", "1")
    assert (editor.go(), editor.value("left")) == ("c.py:5", "0")
    assert editor.go("stepBack") == "c.py:1"
    assert [editor.go(), editor.go()] == ["c.py:5", "a.lua:2"]


def test_a_script_in_a_miz(editor, rig):
    script = """
        local seen = 0
        timer.scheduleFunction(function() seen = seen + 1 end, nil, 1)
        timer.scheduleFunction(function(name)
          local unit = Unit.getByName(name)
          unit:explode()
        end, "Tank", 1)
    """
    write_miz(rig.folder / "test.miz", script)
    editor.launch(rig.folder / "test.miz")
    assert (editor.stopped(), editor.value("unit:getTypeName()")) == ("script.lua:5", '"T-90"')
    assert "Tank" in editor.scope("Units")
    source = editor.frames[0]["source"]
    assert "unit:explode()" in editor.ask("source", sourceReference=source["sourceReference"])["content"]
    assert [editor.go("stepBack"), editor.go("stepBack")] == ["script.lua:4", "script.lua:2"]
    assert editor.mark(source, 1)[0]["verified"]
    assert editor.go("reverseContinue") == "script.lua:1"


def test_pause_finds_a_mods_line_or_else_waits_between_frames(editor, rig):
    rig.mod("m.lua", "hp.state.n = 5\ntimer = hp.every(1, function()\n  hp.state.n = 6\nend)")
    editor.launch(rig.folder)
    while "started m" not in editor.event("output")["body"]["output"]:
        pass
    assert (editor.go("pause"), editor.stop["reason"]) == ("m.lua:3", "pause")
    editor.value("timer.cancel()")
    editor.ask("continue", threadId=1)
    assert (editor.go("pause"), editor.value("hp.state.n")) == ("m, between frames", "6")


@pytest.mark.parametrize("language", ["lua", "py"])
def test_a_runaway_stops_at_its_limit_with_its_values(editor, rig, language):
    rig.mod("m.lua", "hp.after(1, function()\n  local n = 7\n  while n do end\nend)") if language == "lua" else rig.mod(
        "m.py", on_start("def spin():\n    n = 7\n    while n: abs(n)\nhp.after(1, spin)")
    )
    editor.launch(rig.folder)
    editor.stopped()
    assert ("passed its limit" in editor.stop["text"], editor.value("n + 1")) == (True, "8")


def test_a_lua_test(editor, rig):
    main = rig.mod("m/main.lua", 'hp.after(1, function()\n  local word = "hi"\n  hp.log(word)\nend)')
    test = rig.write(
        "mods/m/main_test.lua",
        'it("logs", function()\n  game.advance(2)\n  local logs = game.logs()\n  assert.equal(2, #logs)\nend)\n',
    )
    editor.launch(test, {test: [2], main: [3]})
    assert (editor.stopped(), editor.frames[0]["source"]["path"]) == ("main_test.lua:2", str(test))
    assert (editor.go(), editor.stack()[1], editor.value("word")) == ("main.lua:3", "main_test.lua:2", '"hi"')
    editor.go()
    shown = next(n for n, each in enumerate(editor.frames) if "presentationHint" not in each["source"])
    assert (editor.stack()[shown], editor.scope(frame=shown)) == ("main_test.lua:4", {"logs": '{"hi"}'})
    assert editor.go("reverseContinue") == "main.lua:3"
    editor.go()
    assert editor.finish() == 1


def test_a_python_test(editor, rig):
    rig.mod("m/main.lua", 'hp.after(1, function()\n  hp.log("hi")\nend)')
    test = rig.write(
        "mods/m/test_m.py",
        "def test_logs(game):\n    game.open()\n    game.advance(2)\n    logs = game.logs()\n    assert logs == []\n",
    )
    editor.launch(test, {test: [2]})
    assert [editor.stopped(), editor.go("next"), editor.go("stepIn")] == ["test_m.py:2", "test_m.py:3", "main.lua:2"]
    assert (editor.go(), editor.value("logs")) == ("test_m.py:5", "['hi']")
    assert [editor.go("stepBack"), editor.go()] == ["test_m.py:2", "test_m.py:5"]
    assert (editor.finish(), "1 failed" in editor.output()) == (1, True)


def test_an_error_that_a_dcs_script_catches_and_logs(editor, rig):
    script = """
        local function work(n)
          return n + nil
        end
        timer.scheduleFunction(function()
          local _, problem = pcall(work, 4)
          env.error(problem)
          env.info("and on")
        end, nil, 1)
    """
    write_miz(rig.folder / "test.miz", script)
    editor.launch(rig.folder / "test.miz")
    editor.stopped()
    assert (editor.stack(), editor.value("n")) == (["script.lua:2", "script.lua:6"], "4")
    assert [editor.go("next"), editor.go("stepBack")] == ["script.lua:7", "script.lua:5"]


def test_deep_recursion_with_a_condition(editor, rig, lua):
    main = lua("""
        local function r(n)
          if n == 0 then return 0 end
          local x = r(n - 1)
          return x + 1
        end
        hp.after(1, function() for _ = 1, 10 do r(450) end r(451) end)
    """)
    editor.launch(rig.folder, {main: [{"line": 3, "condition": "n == 451"}]})
    assert (editor.stopped(), editor.stop["reason"]) == ("main.lua:3", "breakpoint")
    editor.mark(main, {"line": 2, "condition": "n == 0"})
    editor.go()
    assert (editor.go("stepOut"), editor.value("n")) == ("main.lua:4", "1")


def test_values_follow_what_an_expression_has_done(editor, rig, lua):
    main = lua("local total = 0\nlocal function bump() total = total + 1 return total, 'done' end\nbump()")
    editor.launch(rig.folder, {main: [3]})
    editor.stopped()
    assert [editor.value("bump()"), editor.value("total"), editor.scope()["total"]] == ['(1, "done")', "1", "1"]
