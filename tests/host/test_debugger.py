"""The parts of the debugger that depend on the system, on Python's version or on Lua's."""

import pytest

from editor import Editor, Refused
from hardpoint.debug.code_lines import code_lines
from support import on_start

LUA = (
    """-- a comment
local function f(...)

  local text = [[
  not code]]
  return 1.5, true, nil, text, ...
end
"""
    + "\n" * 300
    + "f()"
)


@pytest.mark.parametrize("version", ["5.1", "5.4"])
def test_the_lines_that_have_lua_code(version):
    assert code_lines(LUA, version) == [5, 6, 7, 308]
    assert code_lines("local = 1", version) == []


def test_from_a_failure_in_lua_back_into_python(rig, request):
    main = rig.mod("a.py", on_start('def pay(n):\n    n += 1\n    return n\nhp.provide("bank", {"pay": pay})'))
    rig.mod("b.lua", 'hp.after(1, function()\n  local paid = hp.use("bank").pay(1)\n  error("paid " .. paid)\nend)')
    with rig.open(settings={"journal.file": "night.journal"}) as host:
        host.advance(2)
    editor = Editor(rig.folder)
    request.addfinalizer(editor.close)
    editor.launch("night.journal")
    assert (editor.stopped(), editor.scope()) == ("b.lua:3", {"paid": "2"})
    editor.mark(main, 5)
    assert (editor.go("reverseContinue"), editor.frames[0]["source"]["path"]) == ("a.py:5", str(main))
    with pytest.raises(Refused, match="cut off"):
        editor.value("while True: pass")
    assert [editor.go("next"), editor.value("n"), editor.go("next")] == ["a.py:6", "2", "b.lua:3"]
    assert (editor.go(), editor.finish()) == ("b.lua:3", 1)
    assert "The events are the same" in editor.output()
