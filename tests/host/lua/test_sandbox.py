import pytest


def test_only_allowed_globals_exist(rig, lua):
    lua("""
        for _, name in ipairs({ "io", "os", "debug", "package", "python", "load", "loadstring", "loadfile", "dofile",
          "getfenv", "setfenv", "newproxy", "collectgarbage", "import", "module" }) do
          assert(_G[name] == nil, name)
        end
        assert(string.dump == nil and ("").dump == nil and getmetatable("") == nil and coroutine.close == nil)
        hp.log(_VERSION)
    """)
    rig.open()
    assert rig.logs() in (["Lua 5.1"], ["Lua 5.4"])


def test_mods_share_no_globals(rig):
    rig.mod("a.lua", "secret = 1; string.extra = 1")
    rig.mod("b.lua", "print(secret, string.extra)")
    rig.open()
    assert rig.logs() == ["nil\tnil"]


def test_a_mod_that_wrecks_its_libraries_can_still_be_reloaded(rig, lua):
    lua("hp.state.n = 1; for k in pairs(string) do string[k] = nil end; table, pairs, type = nil; hp.log('ok')")
    rig.open().reload("m")
    assert (rig.logs(), rig.failures()) == (["ok", "ok"], [])


def test_require_loads_the_mods_own_files_once(rig, lua):
    lua('hp.log(require("lib.util") == require("lib/util") and require("lib").name)')
    rig.write("mods/m/lib/util.lua", "return {}")
    rig.write("mods/m/lib/init.lua", 'return { name = "lib" }')
    rig.open()
    assert rig.logs() == ["lib"]


def test_a_missing_module_suggests_the_nearest(rig, lua):
    lua('require("lib.utils")')
    rig.write("mods/m/lib/util.lua", "return {}")
    rig.open()
    assert "main.lua:1: there is no module 'lib.utils'" in rig.failure().message
    assert "Did you mean 'lib.util'?" in rig.failure().message


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("local t\nlocal x = t.field", "attempt to index"),
        ("local t\nerror({})", "error() was given a table"),
        ("local t\nerror('bare', 0)", "bare"),
        ("local t\nlocal = 1", "expected"),
        ("local t\nhp.evry(1, print)", "Did you mean 'every'?"),
        ("local t\nhp.settings.code = 1", "settings are read-only"),
        ("local t\nprint(\u201chi\u201d)", "straight quotes"),
        ("local t\nsetmetatable({}, { __gc = print })", "__gc is not available"),
        ("local t\nfor _ in pairs(t) do end", "table expected"),
    ],
)
def test_errors_point_at_the_mods_line(rig, lua, source, message):
    path = lua(source)
    rig.open()
    assert rig.failure().message.startswith(f"{path}:2: ")
    assert message in rig.failure().message


def test_a_traceback_has_only_the_mods_frames(rig, lua):
    lua("local function inner()\nerror('x')\nend\nlocal function outer()\ninner()\nend\nouter()")
    rig.open()
    assert [line.split(":")[-2] for line in rig.failure().traceback.splitlines()] == ["7", "5", "2"]


def test_host_errors_can_be_caught_as_text(rig, lua):
    lua('local ok, problem = pcall(hp.use, "nope")\nprint(ok, type(problem))')
    rig.open()
    assert rig.logs() == ["false\tstring"]


def test_coroutines_and_xpcall_work_as_usual(rig, lua):
    lua("""
        local next_one = coroutine.wrap(function(a) hp.log(coroutine.yield(a + 1)) end)
        hp.log(next_one(1)); next_one("back")
        print(xpcall(function(a) error(a, 0) end, function(e) return e .. "!" end, "oops"))
    """)
    rig.open()
    assert rig.logs() == ["2", "back", "false\toops!"]


def test_settings_can_be_listed(rig, lua):
    lua("for key, value in pairs(hp.settings) do print(key, #value) end", manifest="[settings]\nnames = ['a', 'b']")
    rig.open()
    assert rig.logs() == ["names\t2"]


def test_an_endless_loop_is_stopped_until_the_next_save(rig, lua):
    path = lua("hp.state.n = (hp.state.n or 0) + 1\nhp.after(1, function()\nwhile true do end\nend)")
    rig.mod("healthy.lua", "hp.every(1, function() hp.log('tick') end)")
    host = rig.open()
    host.advance(3)
    assert rig.failure().phase == "limit"
    assert rig.failure().message.startswith(f"{path}:3: m passed its limit of 100 ms")
    assert "host.mod_limits.m.frame_ms" in rig.failure().message
    assert (rig.logs(), rig.status()["m"]) == (["tick"] * 3, "stopped")
    rig.save("m/main.lua", "hp.log(hp.state.n)")
    assert rig.logs("m") == ["1"]


def test_finished_timers_and_their_handles_are_freed(rig, lua):
    lua(
        "hp.every(0.05, function() for _ = 1, 20 do local big = ('x'):rep(999) .. hp.random(); hp.after(0, function() return big end) end end)"
    )
    host = rig.open()
    host.advance(40)
    assert rig.failures() == []
    assert host.mods()[0].memory_bytes < 4_000_000


def test_string_functions_treat_accents_alike_on_every_system(rig, lua):
    lua("local name = 'Émile à Kyōto'; print(name:lower(), (name:gsub('%s', '')), (name:gsub('%a', '')))")
    rig.open()
    assert rig.logs() == ["Émile à kyōto\tÉmileàKyōto\tÉ à ō"]


def test_python_beside_lua_still_writes_times_in_any_alphabet(rig, capsys):
    rig.mod("a.lua", "")
    rig.mod("b.py", 'import datetime\nprint(datetime.date(2020, 3, 8).strftime("%d марта, %Y"))')
    rig.open()
    assert capsys.readouterr().out == "08 марта, 2020\n"
