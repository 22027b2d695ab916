"""Milestones that repeat, count, draw and end, on one host."""

import pytest

from hardpoint import MissionError
from stories import DEATH, KILL, messages, play, raider, times
from support import on_start, unit

SCRIPT = """local w = hp.use("world")
    for time, value in pairs({ [5] = 1, [10] = 3, [12] = 0, [20] = 5, [70] = 0 }) do
      hp.after(time, function() w.set_flag("f", value) end)
    end
    for _, time in ipairs({ 8, 15, 25 }) do hp.after(time, function() hp.emit("m.go", { size = time }) end) end
    hp.after(30, function() w.destroy("G1") end); hp.after(35, function() w.remove("G2") end)"""
F, GO, IN_Z = {"flag": "f"}, {"event": "m.go"}, {"side": "blue", "in_zone": "Z"}


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ({"when": F | {"at_least": 3}}, [10]),
        ({"when": F | {"at_least": 4, "below": 6}}, [20]),
        ({"when": F | {"equals": 3}}, [10]),
        ({"when": F | {"below": 1}, "at": 6}, [12]),
        ({"when": GO | {"where": {"size": 15}}}, [15]),
        ({"when": {"event": "unit_destroyed", "where": {"side": "Red", "reason": "removed"}}}, [35]),
        ({"when": {"none": [F, IN_Z]}, "at": 21}, [70]),
        ({"when": {"at_least": 2, "of": [F, IN_Z, {"unit_dead": "G1"}]}}, [30]),
        ({"when": F | {"for_seconds": 8}}, [28]),
        ({"when": IN_Z | {"for_seconds": 19}}, [59]),
        ({"when": IN_Z | {"for_seconds": 21}}, []),
        ({"when": {"all": [{"unit_dead": "G1"}, F | {"for_seconds": 12}]}}, [32]),
        ({"when": {"none": [F], "for_seconds": 6}}, [18]),
        ({"when": F, "again": True}, [5, 20]),
        ({"when": {"none": [IN_Z]}, "again": True}, [0, 60]),
        ({"when": F | {"for_seconds": 2}, "again": True}, [7, 22]),
        ({"when": GO, "again": True}, [8, 15, 25]),
        ({"when": GO, "again": True, "times": 2}, [8, 15]),
        ({"when": GO, "again": True, "at": 10}, [15, 25]),
        ({"when": GO | {"for_seconds": 2}, "again": True}, [10, 17, 27]),
        ({"when": {"all": [GO, F]}, "again": True}, [8, 25]),
        ({"when": {"any": [GO, F]}, "again": True}, [5, 8, 15, 20, 25]),
        ({"when": {"all": [GO, {"event": "unit_destroyed"}]}, "again": True}, [30]),
        ({"when": {"after": "beat"}, "again": True}, [10, 30, 50]),
        ({"when": {"after": "beat", "seconds": 25}, "again": True}, [35, 55, 75]),
        ({"when": {"after": "beat", "seconds": 25}}, [35]),
        ({"when": {"all": [{"after": "beat"}, GO]}, "again": True}, [15, 25]),
        ({"when": {"all": [{"any": [GO, {"event": "m.no"}]}, F]}, "again": True}, [8, 25]),
        (
            {"when": {"any": [{"after": "beat"}, {"after": "beat", "seconds": 20}]}, "again": True},
            [10, 30, 30, 50, 50, 70],
        ),
        ({"every": 30}, [0, 30, 60]),
        ({"at": 7, "every": 30, "times": 2}, [7, 37]),
        ({"when": F, "every": 20}, [5, 25, 45, 65]),
        ({"when": F, "every": 6, "times": 4}, [5, 11, 20, 26]),
        ({"when": IN_Z, "every": 7}, [40, 47, 54]),
        ({"when": GO, "every": 30}, [8, 38, 68]),
    ],
    ids=str,
)
def test_it_happens_at_these_times(rig, entry, expected):
    rig.mod("m.lua", SCRIPT)
    play(rig, {"name": "beat", "at": 10, "every": 20, "times": 3}, {"name": "it", **entry}).advance(80)
    assert (times(rig, "it"), rig.warnings()) == (expected, [])


def test_every_does_not_drift_between_ticks(rig):
    host = play(rig, {"name": "it", "every": 0.33, "add_flag": "n"})
    host.advance(330.1)
    assert host.use("world").flag("n") == 1001


def test_each_of_many_deaths_in_one_frame_counts_and_none_after_the_ending(rig):
    rig.mod("m.py", on_start('hp.after(1, lambda: hp.use("world").explode({"x": 0, "z": 5000}, 1000))'))
    echo = {"name": "Echo", "when": {"event": "flag_changed", "where": {"flag": "kills"}}, "again": True}
    victory = {"name": "Victory", "when": {"flag": "kills", "at_least": 1500}, "outcome": "won"}
    for last, kills in ((echo, 1600), (victory, 1500)):
        host = rig.open([unit(f"U{n}", z=5000) for n in range(1600)], {"milestones.entries": [KILL, last], "host.limits.frame_ms": 60000})  # fmt: skip
        host.advance(2)
        assert (host.use("world").flag("kills"), rig.warnings()) == (kills, [])
    assert len(times(rig, "Echo")) == 1600


def test_braces_give_the_count_the_flags_and_the_fields_and_players_names_stay_text(rig):
    text = "{n}: {by_player} destroyed {unit} with {weapon}. That makes {flag.kills}, {flag.none}. {x} {} {{n}}"
    zone = {"name": "Zone", "when": {"side": "blue", "in_zone": "Z"}, "message": {"text": "{unit}", "player": "{player}"}}  # fmt: skip
    dead = {"name": "Dead", "when": {"group_dead": "Guards"}, "set_flag": {"x": 0.1}, "add_flag": {"x": 0.2}, "message": "{unit} {flag.x}"}  # fmt: skip
    host = play(rig, KILL | {"message": text}, zone, dead)
    host.advance(1)
    host.use("world").destroy("G2", {"by_player": "{n} {flag.kills} \\1", "weapon": "a rock"})
    host.use("world").destroy("G1")
    host.advance(45)
    assert messages(rig) == [
        "1: {n} {flag.kills} \\1 destroyed G2 with a rock. That makes 1, 0. {x} {} {1}",
        "2:  destroyed G1 with . That makes 2, 0. {x} {} {2}",
        "G1 0.3",
        "Scout",
    ]
    second = rig.events("milestone_reached")[1]
    assert (rig.events("message")[-1].player, second.n, second.fields["unit"]) == ("Ann", 2, "G1")


def test_a_message_for_an_empty_field_goes_to_nobody(rig):
    host = play(rig, KILL | {"message": {"text": "Yours", "player": "{by_player}"}})
    host.advance(1)
    host.use("world").destroy("G1")
    assert (messages(rig), ["names its player was empty" in each for each in rig.warnings()]) == ([], [True])


def test_names_take_braces_and_a_condition_can_name_one_of_them(rig):
    wave = {"name": "Wave", "every": 10, "times": 3, "spawn": raider(group="Wave {n}"), "route": {"Raider {n}": []}}
    sweep = {"name": "Sweep", "when": {"after": "Wave", "seconds": 15}, "again": True, "times": 2, "remove": "Raider {n}"}  # fmt: skip
    host = play(rig, wave, sweep, {"name": "it", "when": {"group_dead": "Wave 2"}})
    host.advance(60)
    assert (times(rig, "it"), host.use("world").names()[3:], host.use("world").unit("Raider 3").position.x) == ([25], ("Raider 3",), 0)  # fmt: skip


def test_a_group_that_is_spawned_again_can_die_again(rig):
    wave = {"name": "Wave", "when": {"any": [{"none": [{"after": "Wave"}]}, {"group_dead": "Raiders"}]}, "again": True}
    host = play(rig, wave | {"spawn": raider(group="Raiders")})
    for n in (1, 2, 3):
        host.advance(5)
        host.use("world").destroy(f"Raider {n}")
    assert times(rig, "Wave") == [0, 5, 10, 15]


def test_a_repeating_spawn_whose_name_is_live_warns_once(rig):
    play(rig, {"name": "Wave", "every": 1, "spawn": raider("Boss")}).advance(5)
    (warning,) = rig.warnings()
    assert all(words in warning for words in ("'Wave'", "'Boss' is still live", '"Boss {n}"'))


def test_draws_follow_the_seed_and_are_fair(rig):
    def draws(seed):
        rig.seen.clear()
        entry = {"name": "it", "every": 0.05, "times": 1200, "chance": 0.25, "add_flag": "lucky"}
        host = play(rig, entry | {"one_of": [{"message": face} for face in "abc"]}, seed=seed)
        host.advance(61)
        assert (len(times(rig, "it")), host.use("world").flag("lucky")) == (1200, len(messages(rig)))
        return messages(rig)

    first = draws(1)
    assert first == draws(1) != draws(2)
    assert all(70 < first.count(face) < 130 for face in "abc")


def test_a_panel_is_replaced_by_its_key_and_goes_with_its_table(rig):
    rig.mod("m.lua", 'hp.use("milestones").define({ { name = "mine", at = 1, panel = "From the mod" } })')
    other = [{"key": "b", "text": "Blue", "side": "blue"}, {"key": "r", "text": "Red", "side": "red"}]
    host = play(rig, {"name": "a", "every": 1, "times": 3, "panel": "Wave {n}"}, {"name": "b", "at": 2, "panel": other}, {"name": "c", "at": 9, "panel": ""})  # fmt: skip
    host.advance(5)
    assert sorted(host.use("ui").panels("Ann")) == ["Blue", "From the mod", "Wave 3"]
    rig.save("m.lua", "")
    host.advance(5)
    assert host.use("ui").panels("Ann") == ("Blue",)


@pytest.mark.parametrize("call", [{"luanti.give": ["{by_player}", "gem", "{n}"]}, [{"luanti": {"give": ["{by_player}", "gem", 1]}}]])  # fmt: skip
def test_a_call_is_made_with_its_braces_filled_in(rig, call):
    host = rig.open([unit("U")], {"milestones.entries": [KILL | {"call": call}]}, dry=True)
    host.advance(1)
    host.use("world").destroy("U", {"by_player": "007"})
    assert list(host.use("_declared").calls("luanti.give")) == [["007", "gem", 1]]


def test_a_mod_has_the_same_keys(rig):
    rig.mod("m.lua", """hp.use("milestones").define({
          { name = "Wave", when = { none = { { flag = "truce" } } }, every = 10, times = 2, add_flag = { waves = 2 },
            one_of = { { run = function(event) hp.log("wave " .. event.n) end } } },
          { name = "End", when = { flag = "waves", at_least = 4, for_seconds = 1 }, outcome = "won" } })
        hp.on("mission_ended", function(event) hp.log(event.milestone .. " " .. event.outcome) end)""")  # fmt: skip
    play(rig).advance(60)
    assert rig.logs("m") == ["wave 1", "wave 2", "End won"]


def test_an_ending_stops_the_run_and_no_later_milestone_happens(rig):
    later = [{"name": "Same time", "at": 5}, {"name": "Beat", "every": 1}, {"name": "Next", "when": {"after": "End"}}]
    host = play(rig, {"name": "End", "at": 5, "one_of": [{"outcome": "won"}]}, *later)
    host.advance(60)
    assert (host.now(), [(each.outcome, each.milestone) for each in rig.events("mission_ended")]) == (5, [("won", "End")])  # fmt: skip
    host.advance(60)
    assert (host.use("milestones").reach("Next"), rig.events("milestone_reached")[-1].name) == (False, "End")


def test_two_branches_can_shut_each_other_out_and_a_loop_can_have_a_way_in(rig):
    host = play(
        rig,
        {"name": "A", "at": 5, "when": {"none": [{"after": "B"}]}},
        {"name": "B", "at": 6, "when": {"none": [{"after": "A"}]}},
        {"name": "Day", "when": {"any": [{"after": "A"}, {"after": "Night", "seconds": 10}]}, "again": True},
        {"name": "Night", "when": {"after": "Day", "seconds": 10}, "again": True},
    )
    host.advance(60)
    assert [times(rig, name) for name in ("A", "B", "Day", "Night")] == [[5], [], [5, 25, 45], [15, 35, 55]]


@pytest.mark.parametrize(
    "entries",
    [
        [{"when": {"event": "flag_changed"}, "add_flag": "x"}],
        [{"when": {"event": "flag_changed"}, "add_flag": ["x", "y", "z", "w"]}],
        [{"when": {"event": "milestone_reached"}}],
        [{"when": {"event": "unit_spawned"}, "spawn": raider()}],
        [{"when": {"flag": "go"}, "set_flag": {"go": 0, "y": 1}}, {"name": "b", "when": {"flag": "y"}, "again": True, "set_flag": {"go": 1, "y": 0}}],
        [{"when": {"any": [{"flag": "go"}, {"after": "Loop"}]}}],
        [{"when": {"event": "m.echo"}}],
    ],
)  # fmt: skip
def test_one_that_sets_itself_off_for_ever_is_stopped_and_named(rig, entries):
    rig.mod("m.lua", 'hp.on("milestone_reached", function() hp.emit("m.echo") end)')
    start = {"name": "Start", "at": 1, "set_flag": "go", "spawn": raider("First")}
    play(rig, start, {"name": "Loop", "again": True} | entries[0], *entries[1:], {"name": "Later", "at": 3}).advance(5)
    assert (["'Loop' sets itself off for ever" in each for each in rig.warnings()], rig.failures()) == ([True], [])
    assert (times(rig, "Later"), set(times(rig, "Loop"))) == ([3], {1})
    assert len(times(rig, "Loop")) < 150, "or a mod that only listens is stopped too, for using up its frame"
    assert "stopped" in rig.host.use("milestones").why("Loop")[1].text


def test_a_save_keeps_the_count_and_the_beat_even_under_a_new_name(rig):
    table = 'hp.use("milestones").define({ { name = "%s", every = %d, message = "{n}" }, { name = "%s on", when = { flag = "f" }, again = true } })'  # fmt: skip
    rig.mod("m.lua", table % ("a", 10, "a"))
    host = play(rig, {"name": "f", "at": 1, "set_flag": "f"})
    host.advance(15)
    rig.save("m.lua", table % ("b", 10, "b"))
    host.advance(10)
    rig.save("m.lua", table % ("b", 2, "b"))
    host.advance(1.5)
    assert (messages(rig), times(rig, "b"), times(rig, "b on")) == (list("12345"), [20, 25, 26], [])


def test_a_table_that_comes_late_makes_up_no_beats(rig):
    rig.mod("m.lua", 'hp.after(55, function() hp.use("milestones").define({ { name = "a", every = 10 } }) end)')
    play(rig).advance(70)
    assert times(rig, "a") == [55, 65]


def test_reach_makes_it_happen_once_more(rig):
    milestones = play(rig, KILL | {"times": 60}).use("milestones")
    assert [milestones.reach("Kill") for _ in range(61)] == [True] * 60 + [False]
    assert [(each.count, each.waiting) for each in milestones.all()] == [(60, False)]


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"when": DEATH | {"where": {"sid": "red"}}}, "is no field of unit_destroyed. Did you mean 'side'?"),
        ({"when": DEATH | {"where": {"reason": "destoryed"}}}, "Did you mean 'destroyed'?"),
        ({"when": F | {"at_least": 5, "below": 3}}, "can never hold"),
        ({"when": {"at_least": 3, "of": [F, GO]}}, "from 1 to 2"),
        ({"when": F | {"seconds": 5}}, "write for_seconds"),
        ({"when": {"event": "unit_destroyed", "side": "red"}}, "go in `where`"),
        ({"when": F, "times": 3}, "add again = true, or every = 60"),
        ({"at": 1, "again": True}, "write every = 60"),
        ({"when": F, "again": True, "every": 3}, "leave one of them out"),
        ({"at": 1, "chance": 25}, "write 0.25"),
        ({"at": 1, "call": {"luanti.giv": []}}, "Did you mean 'luanti.give'?"),
        ({"at": 1, "call": {"luanti.give": ["Ann", "gem", "many"]}}, "count must be a whole number"),
        ({"at": 1, "one_of": [{"remove": "G3"}]}, "which is no unit"),
        ({"every": 1, "spawn": raider(), "remove": "Raidr {n}"}, "Did you mean 'Raider {n}'?"),
        ({"when": {"unit_dead": "Raider {n}"}, "spawn": raider()}, "braces are not filled in there"),
    ],
)
def test_a_mistake_refuses_the_table(rig, entry, said):
    with pytest.raises(MissionError) as refusal:
        play(rig, {"name": "it", **entry})
    assert said in str(refusal.value)


def test_many_at_one_instant_are_no_runaway(rig):
    later = {"name": "Later", "when": {"after": "Kill", "seconds": 5}, "again": True}
    loop = {"name": "Loop", "when": {"any": [{"after": "Later"}, {"after": "Loop"}]}, "again": True, "times": 90}
    host = rig.open([unit(f"U{n}") for n in range(60)], {"milestones.entries": [KILL, later, loop]})
    host.advance(1)
    for n in range(60):
        host.use("world").destroy(f"U{n}")
    host.advance(6)
    assert (times(rig, "Later"), len(times(rig, "Loop")), rig.warnings()) == ([6] * 60, 90, [])


def test_an_after_that_lags_far_behind_misses_no_time(rig):
    follower = {"name": "it", "when": {"after": "Beat", "seconds": 200}, "again": True}
    play(rig, {"name": "Beat", "every": 1, "times": 300}, follower).advance(510)
    assert times(rig, "it") == list(range(200, 500))


def test_braces_that_can_be_no_flag_stay_text(rig):
    play(rig, {"name": "it", "at": 1, "message": (text := "{flag.} {flag.%s}" % ("x" * 201))}).advance(2)
    assert (messages(rig), rig.failures()) == ([text], [])


BEAT = {"name": "Beat", "every": 10, "times": 3, "set_flag": "f"}
LAGGING, LASTING = {"when": {"after": "Beat", "seconds": 30}, "again": True}, {"when": F | {"for_seconds": 40}}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"name": "old", **LAGGING}, LAGGING, [40, 50]),
        ({"name": "it", **LAGGING}, LAGGING | {"when": {"after": "Beat", "seconds": 32}}, [30, 42, 52]),
        ({"name": "old", **LASTING}, LASTING, [40]),
        ({"name": "it", "at": 5}, {"at": 5, "every": 40}, [5, 45]),
        ({"name": "old", "every": 1}, {"every": 20, "times": 2}, [35, 55]),
    ],
)
def test_a_save_keeps_what_is_pending(rig, before, after, expected):
    rig.write_settings({"milestones.entries": [BEAT, before]})
    host = rig.open()
    host.advance(35)
    rig.write_settings({"milestones.entries": [BEAT, {"name": "it", **after}]})
    host.reload()
    host.advance(30)
    assert times(rig, "it") == expected
