"""What `hardpoint check` finds in a story, and its picture."""

import pytest

from support import ROOT, on_start

DEFENCE = (ROOT / "examples/defence/mission.toml").read_text(encoding="utf-8")


def spoil(rig, good, bad, at=None):
    """Gives the place of the mistake, or of the text `at`."""
    assert good in DEFENCE
    rig.write("mission.toml", text := DEFENCE.replace(good, bad, 1))
    return f"mission.toml:{text[: text.index(at or bad)].count(chr(10)) + 1}"


@pytest.mark.parametrize(
    ("good", "bad", "said"),
    [
        ('flag = "kills"', 'flag = "kils"', "the flag 'kils', which nothing sets. Did you mean 'kills'?"),
        ("{flag.wave}", "{flag.wav}", "Did you mean 'wave'?"),
        ("{flag.wave}", "{wave}", "Did you mean {flag.wave}?"),
        ("{flag.wave}", "{by_playr}", "{by_playr}, which unit_destroyed lacks. Did you mean {by_player}?"),
        ('{ flag = "wave", equals = 3 }', '{ event = "scout.seen" }', "'scout.seen', which nothing sends"),
        ('event = "unit_destroyed"', 'event = "unit_destoryed"', "Did you mean 'unit_destroyed'?"),
        ('{ flag = "kills", at_least = 6 }', '{ flag = "wave", at_least = 4 }', "the flag wave to be at least 4, and it stays from 0 to 3"),
        ('{ flag = "wave", equals = 3 }', '{ not = { flag = "wave" } }', "none = ["),
        ("every = 45", "repeat = 45", "every = 60"),
        ("every = 45", "every = 0", "at least 0.05"),
        ('outcome = "won"', "end_mission = true", 'outcome = "won"'),
        ("add_flag = { kills = 1 }", "increment = { kills = 1 }", "add_flag = "),
        ("add_flag = { kills = 1 }", 'add_flag = { kills = "one" }', "must be a number"),
        ("at_least = 6", "more_than = 6", "at_least = 10"),
        ("for_seconds = 20", "for = 20", "for_seconds = 30"),
        ('reason = "destroyed"', 'reason = "killed"', 'must be one of "destroyed"'),
        ('when = { side = "blue", in_zone = "Field" }', 'if = { side = "blue", in_zone = "Field" }', "when = "),
        ('when = { event = "unit_destroyed",', 'trigger = { event = "unit_destroyed",', "when = "),
        ('where = { side = "red",', 'where = { unit = "Chef",', "'Chef', which is no unit. Did you mean 'Chief'?"),
        ('{ flag = "wave", equals = 3 }', '{ after = "Defeat" }', "'Defeat', which ends the story"),
        ("add_flag = { kills = 1 }", "subtract_flag = { kills = 1 }", "lives = -1"),
        ('in_zone = "Field"', 'in_zone = "Feld"', "Did you mean 'Field'?"),
        ('name = "Raider {n}", side = "red"', 'name = "Raider {n}", side = "rde"', "Did you mean 'red'?"),
    ],
)  # fmt: skip
def test_one_mistake_gives_one_error_at_its_line(rig, expect, good, bad, said):
    expect((spoil(rig, good, bad), said))


def test_a_counter_that_counts_only_once_leaves_its_ending_out_of_reach(rig, expect):
    place = spoil(rig, "again = true\nadd_flag", "add_flag", at='when = { flag = "kills"')
    expect((place, "the ending 'Victory' cannot be reached: 'Victory' needs the flag kills to be at least 6"))


def test_a_flag_that_is_misspelt_where_it_is_set_is_one_error(rig, expect):
    expect((spoil(rig, "{ kills = 1 }", "{ kils = 1 }", at="panel = "), "Did you mean 'kils'?"))


def test_an_ending_behind_an_earlier_one_or_behind_itself(rig, expect):
    rig.write_settings(
        {
            "milestones.entries": [
                {"name": "Dawn", "at": 200},
                {"name": "Time is up", "at": 300, "outcome": "lost"},
                {"name": "Held", "when": {"after": "Dawn", "seconds": 150}, "outcome": "won"},
                {"name": "Key", "when": {"flag": "door"}, "set_flag": "door"},
                {"name": "Escaped", "when": {"after": "Key"}, "outcome": "won"},
            ]
        }
    )
    expect(
        ("mission.toml:14", "'Time is up' ends the story at 300 s, and this cannot come before 350 s"),
        ("mission.toml:29", "'Escaped' waits for 'Key', and 'Key' needs the flag door to be set"),
    )


def test_where_a_mod_might_it_is_a_warning_and_where_one_does_it_is_nothing(rig, expect):
    rig.write("mission.toml", '[[milestones.entries]]\nname = "a"\nwhen = { all = [{ flag = "alarm" }, { flag = 7 }, { event = "m.seen" }] }')  # fmt: skip
    rig.mod("m.lua", 'hp.after(1, function() hp.use("world").set_flag("alarn"); hp.emit("m.sean") end)')
    place = "mission.toml:3"
    expect((place, "a mod might. Did you mean 'alarn'?"), (place, "the flag '7'"), (place, "Did you mean 'm.sean'?"), status=0)  # fmt: skip
    rig.mod("m.lua", 'hp.after(1, function() hp.use("world").set_flag(7, 2); hp.emit("m.seen") end)')
    rig.mod("p.py", on_start('hp.after(1, lambda: hp.use("world").set_flag("alarm"))'))
    expect(status=0)


def test_a_mods_table_is_read_too_and_blamed_at_its_line(rig, expect):
    rig.mod("m.lua", 'hp.use("milestones").define({\n{ name = "a", at = 1, set_flag = "alarm" },\n{ name = "b", when = { flag = "alarn" } } })')  # fmt: skip
    expect(("mods/m.lua:3", "Did you mean 'alarm'?"), status=0)


def test_braces_that_look_like_no_slip_are_no_problem(rig, expect):
    rig.write("mission.toml", '[[milestones.entries]]\nname = "a"\nat = 1\nmessage = "Type {help}, or {a, b}"')
    expect(status=0)


def test_the_story_is_printed_as_mermaid_with_its_names_as_text(rig, check):
    spoil(rig, 'name = "Chief"\n', "name = '\"]<img> #1; `x`'\n")
    result = check(".", "--story")
    lines = result.stdout.splitlines()
    assert (result.exit_code, lines[0], result.stderr) == (0, "flowchart TD", "No problems.\n")
    assert '  m3["<b>#34;#93;#60;img#62; #35;1#59; #96;x#96;</b><br>the flag wave exactly 3"]' in lines
    assert '  m5(["<b>Victory</b><br>the flag kills at least 6<br>ends: won"])' in lines
    assert {"  m1 --> m2", '  m4 -->|"the flag kills at least 6"| m5'} < set(lines)


def test_what_follows_from_a_mistake_is_no_second_one(rig, expect):
    spawn = {"name": "R {n}", "group": "Raiders", "side": "red", "kind": "ship", "position": {"x": 0, "z": 0}}
    end = {"name": "End", "when": {"all": [{"unit_dead": "R 1"}, {"group_dead": "Raiders"}]}, "outcome": "won"}
    rig.write_settings({"milestones.entries": [{"name": "Wave", "at": 1, "times": 3, "spawn": spawn}, end]})
    expect(("mission.toml:1", "add again = true"))
    rig.write_settings(
        {"milestones.entries": [{"name": "A", "when": {"after": "End"}}, end | {"when": {"after": "A"}}]}
    )
    expect(("mission.toml:4", "goes in a circle"))


def test_following_a_milestone_that_has_a_chance_is_a_warning(rig, expect):
    rig.write_settings({"milestones.entries": [{"name": "A", "at": 1, "chance": 0.5}, {"name": "B", "when": {"after": "A"}}]})  # fmt: skip
    expect(("mission.toml:9", "'B' follows 'A' even when its chance fails"), status=0)
