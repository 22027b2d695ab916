"""The guarded pattern functions against C's, in a bare state."""

import importlib
import importlib.resources
import random

import pytest

HARNESS = """
local read, force_matcher = ...
local modules = { host = { must_stop = function() return false end } }
function import(name)
  modules[name] = modules[name] or assert((loadstring or load)(read(name), "=sandbox/" .. name))()
  return modules[name]
end
if force_matcher then import("pattern_cost").steps = function() return math.huge end end
local patterns = import("patterns")
local REPLACEMENTS = {
  { a = "A", b = false, ab = 1.5, [1] = "one", ["("] = {} },
  function(...) if ... == "b" then return nil elseif ... == "1" then return true end return table.concat({ ... }, "|") end,
}
local function show(...)
  local words = { select("#", ...) }
  for i = 1, select("#", ...) do words[i + 1] = type((select(i, ...))) .. " " .. tostring((select(i, ...))) end
  return table.concat(words, ", ")
end
local function outcome(f, name, subject, pattern, third, fourth)
  local ok, text = pcall(function()
    if name ~= "gmatch" then return show(f(subject, pattern, name == "gsub" and REPLACEMENTS[third] or third, fourth)) end
    local next_match, found = f(subject, pattern, third), {}
    repeat found[#found + 1] = show(next_match()) until found[#found] == "0"
    return table.concat(found, "; ")
  end)
  return ok and text or text:gsub("^.-:%d+: ", "", 1):gsub("to '.-'", "")
end
return function(name, ...)
  return (outcome(patterns[name], name, ...)), (outcome(string[name], name, ...)), modules.pattern_matcher ~= nil
end
"""
PIECES = [
    *"aaabb1 .....***++--??(())^$[]%\0\xff",
    *r"%a %d %s %W %z %. %% %1 %2 %0 () (a*) (.-) (%w+) (.) [ab] [^a] [a-c1] []] [^]] [%]a] [a-] %b() %baa %b %f[%w] %f[^a] %f[%z] %f".split(),  # noqa: SIM905
]  # fmt: skip
REPLACEMENTS = [b"", b"x", b"%0%0", b"<%1>", b"%2", b"%%", b"%", b"%x", 1, 2, 7, None]
MEGABYTE = b"alpha=one beta=two, gamma=3\n" * 37_500


@pytest.fixture(params=["51", "54"])
def harness(request):
    folder = importlib.resources.files("hardpoint_lua") / "sandbox"
    lua = importlib.import_module(f"lupa.lua{request.param}").LuaRuntime(encoding=None)
    return lambda force: lua.execute(HARNESS, lambda name: (folder / f"{name.decode()}.lua").read_bytes(), force)


@pytest.mark.parametrize("force_matcher", [True, False])
def test_random_patterns_agree_with_c(harness, force_matcher):
    compare, dice = harness(force_matcher), random.Random(1)
    for _ in range(12_000):
        name = dice.choice([b"find", b"match", b"gmatch", b"gsub"])
        subject = "".join(dice.choices("aaaabb1 ()]^\0\xff", k=dice.randrange(10))).encode("latin-1")
        pattern = "".join(dice.choices(PIECES, k=dice.randrange(6))).encode("latin-1")
        number = dice.choice([None, None, None, dice.randint(-12, 12), 1.5, b"2", b"x"])
        more = (dice.choice(REPLACEMENTS), number) if name == b"gsub" else (number, dice.random() < 0.1)
        ours, theirs, _ = compare(name, subject, pattern, *more)
        assert ours == theirs, (name, subject, pattern, more)


def test_limits_of_depth_and_captures_agree_with_c(harness):
    compare = harness(True)
    deep = [piece * count + tail for piece in (b"a?", b"a-") for count in range(196, 202) for tail in (b"", b"(a)")]
    for pattern in [*deep, b"(a)" * 32, b"(a)" * 33]:
        ours, theirs, _ = compare(b"match", b"a" * 300, pattern)
        assert ours == theirs, pattern


@pytest.mark.parametrize("pattern", [b"%S+", b"[^\n]+", b"(%w+)=(%w+)", b"(.-)\n", b"([^\n]*)\n", b"^%s*(.-)%s*$"])
def test_ordinary_patterns_stay_in_c_on_a_megabyte(harness, pattern):
    ours, theirs, used_matcher = harness(False)(b"gsub", MEGABYTE, pattern, b"%1")
    assert (ours == theirs, used_matcher) == (True, False)
