import pytest

from hardpoint import Host, MissionError
from support import on_start

UNITS = """
[[world.units]]
name = "A"
side = "red"
kind = "ship"
position = { x = 0, z = 0 }

[[world.units]]
name = "B"
side = "red"
kind = "ship"
position = { x = 0, z = 0 }
"""


def test_each_layer_overrides_the_one_before(rig):
    rig.write("mods/m/mod.toml", "[settings]\na = 1\nb = 1\nc = 1\nd = 1\nname = ''")
    rig.mod("m/main.py", on_start("hp.log(dict(hp.settings))"))
    rig.write("mission.toml", "[m]\nb = 2\nc = 2\nd = 2")
    rig.write("mission.custom.toml", "[m]\nc = 3\nd = 3")
    with Host.open(rig.folder, settings=["m.d=4", "m.name=101"], watch=False, listeners=[rig.seen.append]):
        assert rig.logs() == ["{'a': 1, 'b': 2, 'c': 3, 'd': 4, 'name': '101'}"]


def test_a_wrong_type_keeps_the_old_value_until_it_is_corrected(rig):
    rig.write("mods/m/mod.toml", "[settings]\nloud = true")
    rig.mod("m/main.lua", "hp.every(1, function() hp.log(hp.settings.loud) end)")
    host = rig.open()
    for value in ('"truex"', "false"):
        rig.write("mission.toml", f"[m]\nloud = {value}")
        host.reload()
        host.advance(1)
    assert rig.logs() == ["true", "false"]
    assert "mission.toml:2: m.loud must be true or false (a boolean), not the text 'truex'" in rig.failure().message


@pytest.mark.parametrize("key", ["password", "webhook", "api_key"])
def test_a_secret_of_the_wrong_type_is_not_quoted(rig, key):
    rig.write("mods/m/mod.toml", f"[settings]\n{key} = ''")
    rig.mod("m/main.lua", "")
    rig.write("mission.toml", f"[m]\n{key} = 90210")
    rig.open()
    assert f"m.{key} must be" in rig.failure().message
    assert "90210" not in rig.failure().message


def test_an_unknown_setting_fails_only_that_mod(rig):
    rig.write("mods/m/mod.toml", "[settings]\ncode = 1")
    rig.mod("m/main.lua", "")
    rig.mod("free.lua", "hp.log(hp.settings.anything)")
    rig.write("mission.toml", "[free]\nanything = 1\n[m]\ncdoe = 2")
    rig.open()
    assert "mission.toml:4: m.cdoe is not one of this mod's settings. Did you mean 'code'?" in rig.failure().message
    assert rig.logs() == ["1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[mission]\nname = \u201crecon\u201d", r"mission.toml:2: .*straight quotes"),
        ("[host]\ntick_rat = 5", r"mission.toml:2: host.tick_rat is not a known key. Did you mean 'tick_rate'"),
        ("[host]\n\ntick_rate = 0", r"mission.toml:3: host.tick_rate must be at least"),
        ("\n[wrold]\nx = 1", r"mission.toml:2: .*Did you mean 'world'"),
        ("name = 'x'", r"mission.toml:1: 'name' is outside any table"),
        ("[world.zones]\nname = 'x'", r"mission.toml:1: .*head each entry \[\[world.zones\]\]"),
        ("[[milestones.entries]]\nat = 3", r"mission.toml:1: .*lacks name; add that key"),
        ("[[milestones.entries]]\nname = 'a'\nat = 0:30", r"mission.toml:3: .*a time with no quotes"),
        ("[[milestones.entries]]\nname = 'a'\nat = 00:10:30", r"mission.toml:3: .*put it in quotes"),
        ("[[units]]\nname = 'x'", r"mission.toml:1: .*as in \[\[world.units\]\]"),
        ("[mission]\nname = 'x'\nname = 'y'", r"mission.toml:3: .*This key is there twice"),
        ("[world.units]\n[world.units]", r"mission.toml:2: .*double brackets"),
        ("[mission]\nmods = ['nowhere']", r"mission.toml:2: .*nowhere: no such file"),
        ("[world]\nsource = 'gone.miz'", r"mission.toml:2: world.source names no file"),
        ("[host.mod_limits.m]\nframe_ms = -1", r"mission.toml:2: host.mod_limits.m.frame_ms must be more than 0"),
        (
            UNITS.replace('"B"\nside = "red"', '"B"\nside = "bleu"'),
            r":10: world.units\[#2\].side .*Did you mean 'blue'",
        ),
        (UNITS.replace('"B"', '"A"'), r":9: .*give each unit its own name"),
        (UNITS.replace("x = 0", "x = nan", 1), r":6: world.units\[#1\].position.x must be a finite number, not NaN"),
        (UNITS.replace('kind = "ship"\n', "", 1), r":2: world.units\[#1\] lacks kind"),
    ],
)
def test_an_unusable_mission_says_where_and_what(rig, text, message):
    rig.write("mission.toml", text)
    with pytest.raises(MissionError, match=message):
        rig.open()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nversion = 'one'", 'mod.toml:2: version must look like "1.2.0"'),
        ("\nrequire = {}", "mod.toml:2: require is not a known key. Did you mean 'requires'?"),
        ("[requires]\nx = 'new'", 'mod.toml:2: requires.x must look like ">=2.0"'),
        ("\nid = 'My Mod'", "mod.toml:2: id must be lower-case"),
        ("\nlua = '5.3'", 'mod.toml:2: lua must be one of "5.1", "5.4"'),
    ],
)
def test_a_bad_manifest_says_where_and_what(rig, text, message):
    rig.write("mods/m/mod.toml", text)
    rig.mod("m/main.lua", "")
    rig.open()
    assert message in rig.failure().message


def test_a_broken_mission_file_on_a_running_host_changes_nothing(rig):
    rig.mod("a.lua", "")
    host = rig.open()
    rig.write("mission.toml", "[mission\ndisabled = ['a']")
    host.reload()
    assert "The old settings stay in force." in rig.failure().message
    assert rig.status() == {"a": "running"}
    rig.write("mission.toml", "[mission]\ndisabled = ['a']")
    host.reload()
    assert rig.status() == {"a": "disabled"}


def test_settings_for_an_absent_mod_only_warn(rig):
    rig.write("mission.toml", "[scoreboard]\nx = 1")
    rig.open()
    assert "there is no mod or plugin 'scoreboard'" in rig.warnings()[0]


def test_python_settings_are_read_only(rig):
    rig.mod("a.py", on_start("hp.settings['x'] = hp.settings.x"))
    rig.open(settings={"a.x": 1})
    assert "settings are read-only" in rig.failure().message
