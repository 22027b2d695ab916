import json
import subprocess
import sys

import pytest

import runaways
from support import hardpoint

CAPPED_HOST = """
import runpy
try:
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
except (ImportError, ValueError):
    pass
runpy.run_module("hardpoint", run_name="__main__")
"""
IN_A_CALLBACK = "hp.after(1, function()\n\n{}\nend)"
IN_THE_BODY = "\n--\n--\n{}"
PATIENT = {"frame_ms": 20_000, "start_seconds": 20}


@pytest.fixture
def run(rig, lua):
    """Runs each source as a mod, with its statements on line 3, in one real host. Gives the data of its events."""

    def run(sources, limits, template=IN_A_CALLBACK):
        for id, source in sources.items():
            lua(template.format(source), id)
        rig.mod("healthy.lua", "hp.every(1, function() hp.log('tick') end)")
        settings = "".join(f"{key} = {value}\n" for key, value in limits.items())
        rig.write("mission.toml", "".join(f"[host.mod_limits.{id}]\n{settings}" for id in sources))
        log = rig.folder / "events.jsonl"
        command = [sys.executable, "-c", CAPPED_HOST, "run", rig.folder, "--fast", "--for", "3.5", "--events", log]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
        assert "Stopped at" in result.stdout, result.stdout[-2000:] + result.stderr
        events = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]
        assert sum(each["source"] == "healthy" and each["event"] == "log" for each in events) == 3
        return lambda name: [each["data"] for each in events if each["event"] == name]

    return run


def assert_stopped(events, sources, setting, line=3):
    failures = {each["mod"]: each for each in events("mod_failed")}
    assert {id: each["line"] for id, each in failures.items()} == dict.fromkeys(sources, line)
    assert [
        each["message"] for id, each in failures.items() if f"mod_limits.{id}.{setting}" not in each["message"]
    ] == []


def test_slow_mods_are_stopped_at_their_line(run, request):
    sources = {**runaways.SLOW, **runaways.SLOW_IN[request.node.callspec.params["lua"]]}
    assert_stopped(run(sources, {"frame_ms": 40}), sources, "frame_ms")


def test_slow_starts_are_stopped_at_their_line(run):
    sources = {name: runaways.SLOW[name] for name in ("loop", "loop_behind_pcall", "lazy_pattern")}
    assert_stopped(run(sources, {"start_seconds": 0.05}, IN_THE_BODY), sources, "start_seconds")


@pytest.mark.parametrize("template", [IN_A_CALLBACK, IN_THE_BODY], ids=["callback", "body"])
def test_greedy_mods_are_stopped_at_their_line(run, template):
    assert_stopped(run(runaways.GREEDY, {**PATIENT, "memory_mib": 8}, template), runaways.GREEDY, "memory_mib")


@pytest.mark.parametrize(("template", "line"), [(IN_A_CALLBACK, 1), (IN_THE_BODY, 3)], ids=["callback", "body"])
def test_one_step_to_the_hard_cap_gives_the_best_line_left(run, template, line):
    sources = {"leap": 'local s = ("x"):rep(3e6); s = ' + " .. ".join("s" * 40)}
    assert_stopped(run(sources, {**PATIENT, "memory_mib": 8}, template), sources, "memory_mib", line)


def test_floods_meet_their_quotas(run):
    events = run({**runaways.FLOODS, **runaways.LOG_FLOOD}, {**PATIENT, "possessions": 300, "events_per_frame": 2000})
    assert_stopped(events, runaways.FLOODS, "")
    messages = {each["mod"]: each["message"] for each in events("mod_failed")}
    assert "2,000 events per frame" in messages.pop("events")
    assert all(".possessions" in message for message in messages.values())
    assert sum(each["text"].isdigit() for each in events("log")) == 2000
    assert sum("log_lines.log_lines_per_second" in each["text"] for each in events("log")) == 1


def test_what_cannot_be_done_is_refused_at_its_line(run):
    failures = run(runaways.REFUSED, {**PATIENT, "memory_mib": 256})("mod_failed")
    assert {each["mod"]: (each["phase"], each["line"]) for each in failures} == dict.fromkeys(
        runaways.REFUSED, ("callback", 3)
    )


def test_a_state_that_cannot_be_kept_fails_the_start(run):
    failures = run(runaways.BAD_STATES, {**PATIENT, "memory_mib": 256}, IN_THE_BODY)("mod_failed")
    assert {each["mod"] for each in failures if ": state" in each["message"]} == set(runaways.BAD_STATES)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("string.find(nil, 'x')", "bad argument #1 to 'find'"),
        ("('x'):match('[')", "malformed pattern"),
        ("('x'):rep(1e4):match('.-.-%')", "malformed pattern"),
        ("string.rep('x', {})", "bad argument #2 to 'rep'"),
        ("string.format('%d', 'x')", "bad argument #2 to 'format'"),
        ("table.concat({ {} })", "invalid value"),
        ("table.insert(nil, 1)", "bad argument #1 to 'insert'"),
        ("table.sort({ {}, {} })", "attempt to compare"),
    ],
)
def test_library_errors_name_the_mods_line_even_when_caught(rig, lua, call, message):
    path = lua(
        f"local function f()\n{call}\nend\nhp.log(select(2, pcall(f)))\nhp.log(select(2, coroutine.resume(coroutine.create(f))))\nhp.after(0, f)"
    )
    rig.open().advance(1)
    assert [text.startswith(f"main.lua:2: {message}") for text in rig.logs()] == [True, True], rig.logs()
    assert rig.failure().message.startswith(f"{path}:2: {message}")


def test_long_library_jobs_give_the_usual_results(rig, lua):
    lua("""
        local n, t = 50001, {}
        for i = 1, n do t[i] = n - i end
        table.sort(t); table.insert(t, 2, "x")
        assert(#t == n + 1 and t[1] == 0 and t[3] == 1 and table.remove(t, 2) == "x" and #t == n and t[n] == n - 1)
        local count = 0
        for word in table.concat(t, ","):gmatch("[^,]+") do assert(tonumber(word) == count); count = count + 1 end
        assert(count == n and ("ab"):rep(n):gsub("ab", "") == "" and #("ab"):rep(n) == 2 * n)
        assert((("a"):rep(5e6) .. "b"):find("aab", 1, true) == 5e6 - 1)
        if table.move then
          assert(table.move(t, 1, n, 3)[n + 2] == n - 1 and t[30003] == 30000 and table.move(t, 3, n + 2, 1)[30001] == 30000)
          assert(("a"):rep(n, ",") == ("a,"):rep(n):sub(1, -2))
        end
    """)
    rig.open()
    assert rig.failures() == []


def test_a_files_body_seems_to_run_in_the_main_thread(rig, lua):
    lua("local thread, main = coroutine.running(); assert(main or not thread)\ncoroutine.yield()")
    rig.open()
    assert (rig.failure().line, "yield" in rig.failure().message) == (2, True)


def test_nothing_in_reach_is_a_python_object_or_another_mods(rig, lua):
    lua("secret = 'mine'; hp.provide('a', { f = function() return { print } end })", "a")
    lua("""
        local seen = {}
        local function visit(value)
          assert(type(value) ~= "userdata" and value ~= "mi" .. "ne")
          if type(value) == "table" and not seen[value] then
            seen[value] = true
            visit(getmetatable(value))
            for key, item in pairs(value) do visit(key); visit(item) end
          end
        end
        visit({ _G, hp, hp.use("a"), hp.after(1, print), { pcall(hp.use("a").f) }, { pcall(hp.on) } })
    """)
    rig.open()
    assert rig.failures() == []


@pytest.mark.parametrize("name", ["../../outside", "..\\\\..\\\\outside.lua", "link", "other", "python", "os", "guard"])
def test_require_stays_in_the_mods_folder(rig, lua, name):
    path, outside = lua(f'require("{name}")'), rig.write("outside.lua", "print('escaped')")
    rig.mod("other.lua", "")
    try:
        (path.parent / "link.lua").symlink_to(outside)
    except OSError:
        pytest.skip("this account cannot make links")
    rig.open()
    assert "there is no module" in rig.failure().message


def test_bytecode_is_refused(rig, lua):
    lua('require("compiled")')
    rig.write("mods/m/compiled.lua", b"\x1bLuaQ")
    rig.open()
    assert "is compiled Lua" in rig.failure().message


def test_raw_bytes_are_shown_escaped(rig, lua):
    lua(
        r'hp.log("a\255\27[2J\7"); hp.emit("m.raw", { ["\255"] = "\195" }); hp.after(0, function() error("b\254\27[2J") end)'
    )
    output = hardpoint("run", rig.folder, "--fast", "--for", 1, "--verbose").stdout
    assert r"a\xff\x1b[2J\x07" in output
    assert r"b\xfe\x1b[2J" in output
    assert "\x1b[2J" not in output


def test_only_the_admin_raises_a_limit(rig, lua):
    source = 'hp.limits = { memory_mib = 64 }; kept = ("x"):rep(4e6)'
    lua(source, "allowed")
    lua(source, "by_setting", manifest="[settings]\nmemory_mib = 64")
    lua(source, "by_manifest", manifest="[host.mod_limits.by_manifest]\nmemory_mib = 64")
    rig.open(settings={"host.limits.memory_mib": 2, "host.mod_limits.allowed.memory_mib": 16})
    assert [id for id, status in rig.status().items() if status == "running"] == ["allowed"]
