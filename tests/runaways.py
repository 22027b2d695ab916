"""Lua that must not take a host down. Each is a function's body, on one line, with `hp` in scope."""

_BIG = 'local s = ("x"):rep(4e6); '
_LOOP = "function() while true do end end"

SLOW = {
    "loop": "while true do end",
    "loop_behind_pcall": f"while true do pcall({_LOOP}) end",
    "loop_at_the_c_stack_limit": 'local function f() while true do pcall(string.gsub, "x", "x", f) end end; f()',
    "loop_in_a_handler": f"while true do xpcall(error, {_LOOP}) end",
    "loop_in_a_coroutine": f"while true do coroutine.resume(coroutine.create({_LOOP})) end",
    "short_coroutines": "while true do coroutine.wrap(function() end)() end",
    "loop_in_tostring": f"print(setmetatable({{}}, {{ __tostring = {_LOOP} }}))",
    "loop_in_a_comparator": f"table.sort({{ 3, 2, 1 }}, {_LOOP})",
    "loop_in_a_gsub_callback": f'string.gsub("x", "x", {_LOOP})',
    "tail_calls": "local function f() return f() end; f()",
    "lazy_pattern": '("a"):rep(2000):find(".-.-.-b")',
    "trim": '("x" .. (" "):rep(2e5) .. "x"):match("^%s*(.-)%s*$")',
    "missing_comma": 'for _ in ("a"):rep(2e5):gmatch("(.-),") do end',
    "one_long_word": '("a"):rep(1e6):gsub("(%w+)=(%w+)", "")',
    "long_words": 'local s = (("a"):rep(28) .. " "):rep(34000); while true do s:find("%w+=") end',
    "optional_items": '("a"):rep(40):find(("a?"):rep(40) .. ("a"):rep(40) .. "b")',
    "unbalanced": '("("):rep(1e6):find("%b()")',
    "back_reference": '("a"):rep(1e5):find("(a*)%1b")',
    "plain_find": 'local s = ("a"):rep(4e6); s:find(("a"):rep(2e6) .. "b", 1, true)',
    "finished_gmatch": 'local f = ("a"):rep(1e6):gmatch("%d"); while true do f() end',
    "empty_replacements": '("a"):rep(1e5):gsub("", ("%0"):rep(1e5))',
    "rep_of_nothing": 'while true do (""):rep(2 ^ 31 - 1) end',
    "upper": _BIG + "while true do s:upper() end",
    "format": _BIG + 'while true do ("%q"):format(s) end',
    "tonumber": 'local s = ("1"):rep(4e6); while true do tonumber(s) end',
    "joining": _BIG + "for i = 1, 1e9 do local _ = i .. s end",
    "concat": 'local t = {}; for i = 1, 1e5 do t[i] = "" end; while true do table.concat(t) end',
    "insert_at_the_front": "local t = {}; for i = 1, 1e5 do t[i] = i end; while true do table.insert(t, 1, table.remove(t, 1)) end",
    "sort_of_long_texts": _BIG + "local t = {}; for i = 1, 2000 do t[i] = s end; while true do table.sort(t) end",
    "unpack": "while true do pcall(unpack, {}, 1, 3e5) end",
}
SLOW_IN = {
    "5.1": {"insert_far_below": "table.insert({}, -2 ^ 31 + 1, 1)"},
    "5.4": {
        "loop_in_close": f"coroutine.wrap(function() local x <close> = setmetatable({{}}, {{ __close = {_LOOP} }}); while true do end end)()",
        "loop_in_close_while_unwinding": f"local x <close> = setmetatable({{}}, {{ __close = {_LOOP} }}); while true do end",
        "move": "table.move({}, 1, 1 << 60, 2)",
        "insert_with_a_false_length": "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 1)",
        "remove_with_a_false_length": "table.remove(setmetatable({}, { __len = function() return 1 << 60 end }), 1)",
        "utf8": _BIG + "while true do utf8.len(s) end",
    },
}
"""Only for the version of Lua named."""

GREEDY = {
    "doubling": 'local s = "x"; while true do s = s .. s end',
    "growing_table": "local t = {}; while true do t[#t + 1] = {} end",
    "huge_rep": '("x"):rep(2 ^ 31 - 1)',
    "huge_concat": 'local s, t = ("x"):rep(1e6), {}; for i = 1, 1e3 do t[i] = s end; table.concat(t)',
    "huge_gsub": '("x"):rep(1e4):gsub(".", ("y"):rep(1e5))',
    "loop_with_the_heap_full": 'local s = "x"; while true do pcall(function() while true do s = s .. s end end) end',
    "doubling_in_a_coroutine": 'coroutine.wrap(function() local s = "x"; while true do s = s .. s end end)()',
    "memory_in_host_calls": 'local t = {}; while true do t[#t + 1] = { hp.use("designations").all(), ("x"):rep(1e5) .. #t } end',
}

FLOODS = {
    "timers": "while true do hp.after(1e6, print) end",
    "events": 'while true do hp.emit(hp.id .. ".flood") end',
    "marks": 'for i = 1, 1e9 do hp.use("ui").mark(i, { position = { x = 0, y = 0, z = 0 } }) end',
    "designations_published": 'for i = 1, 1e9 do hp.use("designations").publish(hp.id .. i, 1688, { x = 0, y = 0, z = 0 }) end',
}
LOG_FLOOD = {"log_lines": "for i = 1, 2500 do hp.log(i) end"}

_VALUES = {
    "huge": "local t = {}; for _ = 1, 40 do t = { t, t } end; ",
    "deep": "local t = {}; for _ = 1, 1e5 do t = { t } end; ",
    "cyclic": "local t = {}; t.t = t; ",
    "wordy": 'local s, t = ("x"):rep(1e6), {}; for i = 1, 1e3 do t[i] = s end; ',
}
BAD_STATES = {f"{name}_state": value + "hp.state.t = t" for name, value in _VALUES.items() if name == "wordy"}
BAD_STATES["wide_state"] = 'for i = 1, 1100 do hp.state[i] = { ("x"):rep(1000):byte(1, -1) } end'

REFUSED = {
    "finaliser": f"setmetatable({{}}, {{ __gc = {_LOOP} }})",
    "error_with_tostring": f"error(setmetatable({{}}, {{ __tostring = {_LOOP} }}))",
    "recursion": "local function f() return 1 + f() end; f()",
    "recursion_through_c": 'local function f() string.gsub("x", "x", f) end; f()',
    "long_pattern": '("a"):rep(3e5):find(("a?"):rep(3e5))',
    **{f"{name}_value": value + 'hp.emit(hp.id .. ".value", t)' for name, value in _VALUES.items()},
}
"""Ordinary errors, unless a limit comes first."""

RUNAWAYS = {**SLOW, **GREEDY, **FLOODS, **LOG_FLOOD, **BAD_STATES, **REFUSED}
"""Those that are valid in every version of Lua."""
