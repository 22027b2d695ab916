"""`Scripts/JSON.lua`, and what a granted folder adds: `require`, `package`, `os` and persistence."""

import zipfile

import pytest

from dcs_missions import play, said, write_miz

GRANT = {"dcs.folder": "saves"}


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("JSON:encode({ b = { 1, nil, 2.5 }, a = {}, [3] = 'x\\n' })", '{"3":"x\\n","a":[],"b":[1,null,2.5]}'),
        ("JSON:encode_pretty({ a = { true } })", '{\n  "a": [\n    true\n  ]\n}'),
        ("JSON:encode(JSON:newObject())", "{}"),
        (r"""JSON:decode([[ {"a": [null, "\u00e9\u20ac\ud83d\ude00\""]} ]]).a[2]""", 'é€😀"'),
        ("JSON:decode(JSON:encode(1 / 3)) == 1 / 3", "true"),
        ("select(2, pcall(JSON.decode, JSON, '[1 2]')):match('expected.*')", "expected a comma or ] at byte 4 of the JSON"),
        ("JSON:new({ onDecodeError = function() end }):decode('{')", "nil"),
        ("pcall(JSON.encode, JSON, _G)", "false"),
        ("require or package or os", "nil"),
    ],
)  # fmt: skip
def test_json_needs_no_folder(rig, expression, value):
    play(rig, f"local JSON = loadfile([[Scripts\\JSON.lua]])() env.info(tostring(({expression})))")
    assert said(rig) == [value]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("require('lib.tool').name .. tostring(require('lib.tool') == package.loaded['lib.tool'])", "lib.tooltrue"),
        ("(function() package.path = lfs.writedir() .. 'lib/?.lua' return require('tool').name end)()", "tool"),
        ("require('JSON'):encode({ require('lfs') == lfs })", "[true]"),
        ("(function() package.path = '../?.lua' return pcall(require, 'outside') end)()", "false"),
        ("os.execute or os.exit or os.getenv('PATH') or package.loadlib('a', 'b')", "nil"),
        ("os.date('!%Y-%m-%d %H:%M %Q', os.time({ year = 2023, month = 14, day = 29 }))", "2024-02-29 12:00 %Q"),
        ("os.date('*t', 86400).wday .. os.time(os.date('*t', 123456))", "6123456"),
        ("os.rename('lib/tool.lua', 'a') and os.remove('a') and not lfs.attributes('a')", "true"),
        ("os.remove('../outside.lua') or os.rename('lib', '../lib') or os.rename('.', 'b')", "nil"),
    ],
)
def test_with_a_granted_folder(rig, expression, value):
    rig.write("saves/lib/tool.lua", "return { name = ... }")
    rig.write("outside.lua", "return 1")
    play(rig, f"env.info(tostring(({expression})))", settings=GRANT)
    assert said(rig) == [value]
    assert (rig.folder / "outside.lua").exists()


COUNTING = """
    local runs = (world.getPersistenceData("war") or { runs = 0 }).runs + 1
    world.setPersistenceHandler("war", function() return { runs = runs } end)
"""


def test_persistent_data_is_saved_at_the_stop_and_the_rest_is_kept(rig):
    rig.write("saves/dcs_mission.persistence.json", '{"other": 1, "war": {"runs": 4}}')
    play(rig, COUNTING, settings=GRANT).close()
    assert (rig.folder / "saves/dcs_mission.persistence.json").read_text() == '{"other":1,"war":{"runs":5}}'


def test_damaged_persistent_data_is_not_overwritten(rig):
    rig.write("saves/dcs_mission.persistence.json", '{"war": ')
    play(rig, "world.setPersistenceHandler('war', os.time) world.runPersistenceHandlers()", settings=GRANT)
    assert "is damaged" in str(rig.failures())
    assert (rig.folder / "saves/dcs_mission.persistence.json").read_text().strip() == '{"war":'


def test_a_script_whose_name_is_utf8_without_the_flag(rig):
    miz = rig.folder / "test.miz"
    write_miz(miz, "", [("once", "true", "a_do_script_file('é.lua')")])
    with zipfile.ZipFile(miz, "a") as archive:
        archive.writestr("l10n/DEFAULT/@@.lua", "env.info('found')")
    miz.write_bytes(miz.read_bytes().replace(b"@@.lua", "é.lua".encode()))
    rig.open(settings={"world.source": "test.miz"}).advance(2)
    assert said(rig) == ["found"]
