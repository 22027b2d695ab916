import pytest

from hardpoint_plugins.kit.testing.lua_spec import LuaSpec, LuaTestFailed


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("assert.equal(1, 2)", ":2"),
        ("assert.has_error(function() error('z') end, 'q')", ":2"),
        ("return assert(nil)", ""),
    ],
)
def test_a_failure_cites_only_the_test_file(tmp_path, body, line):
    (file := tmp_path / "a_test.lua").write_text(f'it("fails", function()\n{body}\nend)')
    with pytest.raises(LuaTestFailed) as failed:
        LuaSpec(file).run(1)
    assert str(failed.value).startswith(f"{file}{line}: ")
    assert "lua_test_" not in str(failed.value)
