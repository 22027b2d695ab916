import pytest

from dcs_missions import play, said, write_miz
from support import hardpoint

BUSY = """
    timer.scheduleFunction(function(_, now) env.info("VERSION"); return now + 1 end, nil, timer.getTime() + 1)
    world.addEventHandler({ onEvent = function(_, event) if event.id == 8 then env.info("VERSION dead") end end })
    missionCommands.addCommand("VERSION", nil, env.info, "pressed")
    Spot.createLaser(Unit.getByName("JTAC"), nil, { x = 0, y = 0, z = 0 }, 1688)
"""


def test_triggers_fire_once_continuously_and_on_an_edge(rig):
    triggers = [
        ("once", "c_time_after(2)", "a_do_script('env.info(\"once\")'); a_activate_group(3)"),
        ("continuous", "c_time_before(3.5)", "a_inc_flag('count', 2)"),
        ("edge", "c_part_of_group_in_zone(1, 4)", "a_out_text_delay(getValueDictByKey('DictKey_1'), 10, false, 0)"),
    ]
    host = play(rig, "", triggers)
    host.advance(110)
    assert said(rig) == ["once", "at Column"]
    assert host.use("dcs").flag("count") == 6
    assert host.use("world").unit("Late")
    assert [each.text for each in rig.events("message")] == ["Through the gate"]


def test_an_error_gives_script_line_and_time_and_the_rest_runs_on(rig):
    script = """
        timer.scheduleFunction(env.info, "still here", 4)
        timer.scheduleFunction(function() return Unit.getByName("Nobody"):getName() end, nil, 3)
    """
    play(rig, script).advance(5)
    assert (rig.failure().file, rig.failure().line) == ("script.lua", 2)
    assert "mission time 3 s" in rig.failure().message
    assert rig.logs("dcs_mission") == ["still here"]


def test_a_run_ends_with_its_errors_and_what_was_only_recorded(tmp_path):
    write_miz(tmp_path / "a.miz", "env.error('bad'); env.error('bad'); trigger.action.smoke({}, 0)")
    run = hardpoint("run", str(tmp_path / "a.miz"), "--fast", "--for", "1")
    assert "at mission time 0 s: bad" in run.stdout
    assert "env.error 2 time(s)" in run.stdout
    assert "only recorded, not simulated: trigger.action.smoke." in run.stdout


def test_saving_a_working_copy_doubles_nothing_and_a_bad_save_changes_nothing(rig):
    rig.write("work.lua", BUSY.replace("VERSION", "old"))
    host = play(rig, "error('the embedded one')", settings={"dcs.replace": {"script.lua": "work.lua"}}, watch=True)
    rig.write("work.lua", BUSY.replace("VERSION", "newer"))
    rig.until(lambda: rig.events("mod_reloaded"))
    rig.write("work.lua", BUSY + "error('no good')")
    rig.until(rig.failures)
    rig.seen.clear()
    host.use("world").destroy("Tank")
    host.advance(1)
    assert sorted(rig.logs("dcs_mission")) == ["newer", "newer dead"]
    assert [each.designator for each in host.use("designations").all()] == ["JTAC"]


def test_saving_the_miz_reloads_its_scripts(rig):
    play(rig, "env.info('one')", watch=True)
    write_miz(rig.folder / "test.miz", "env.info('another')")
    rig.until(lambda: "another" in said(rig))
    assert said(rig) == ["one", "another"]


def test_windows_paths_are_mapped_and_lead_nowhere_else(rig):
    rig.write("lib/tool.lua", "return 'tool'")
    rig.write("secret.lua", "return 'secret'")
    script = r"""
        env.info(dofile([[D:\Dev\Lib\tool.lua]]))
        env.info(select(2, loadfile([[D:\Dev\Lib\..\secret.lua]])))
    """
    play(rig, script, settings={"dcs.paths": {r"d:\dev\lib": "lib"}})
    assert said(rig)[0] == "tool"
    assert "dcs.paths" in said(rig)[1]


def test_io_stays_inside_the_granted_folder(rig):
    rig.write("saves/old.txt", "a\nb")
    script = """
        for line in io.lines(lfs.writedir() .. "old.txt") do io.open("new.txt", "a"):write(line, 1):close() end
        env.info(tostring((io.open("../outside.txt", "w"))))
    """
    play(rig, script, settings={"dcs.folder": "saves"})
    assert said(rig) == ["nil"]
    assert (rig.folder / "saves" / "new.txt").read_text() == "a1b1"
    assert not (rig.folder / "outside.txt").exists()


def test_scripts_can_be_left_out(rig):
    host = play(rig, "env.info('ran')", settings={"dcs.scripts": False})
    assert (said(rig), host.use("world").unit("Tank").type) == ([], "T-90")


def test_a_runaway_script_is_stopped_even_inside_pcall(tmp_path):
    write_miz(tmp_path / "a.miz", "timer.scheduleFunction(function() while true do pcall(math.abs) end end, nil, 1)")
    limit = "host.mod_limits.dcs_mission.frame_ms=200"
    run = hardpoint("run", str(tmp_path / "a.miz"), "--fast", "--for", "2", "--set", limit)
    assert "script.lua:1" in run.stdout
    assert "Stopped at 00:02.00" in run.stdout + run.stderr


def test_a_mod_gets_the_environment_and_hp_and_runs_its_scripts_in_order(rig):
    rig.write("mods/m/mod.toml", 'api = "dcs"\nscripts = ["first.lua", "second.lua"]')
    rig.write("mods/m/first.lua", "Shared = Unit.getByName('Tank'):getTypeName()")
    rig.write("mods/m/second.lua", "hp.log(Shared)")
    play(rig, "")
    assert rig.logs("m") == ["T-90"]


@pytest.mark.parametrize(("watch", "logs"), [(True, ["one", "another"]), (False, ["one"])])
def test_saving_a_mapped_file_reloads_only_the_mod_that_read_it(rig, watch, logs):
    rig.write("lib/tool.lua", "hp.log('one')")
    rig.write("mods/m/mod.toml", 'api = "dcs"\nscripts = ["main.lua"]')
    rig.write("mods/m/main.lua", "dofile('C:/lib/tool.lua')")
    play(rig, "env.info('mission')", settings={"dcs.paths": {"C:/lib": "lib"}}, watch=watch)
    rig.write("lib/tool.lua", "hp.log('another')")
    rig.idle(0.6)
    rig.until(lambda: len(rig.logs("m")) >= len(logs))
    assert (rig.logs("m"), said(rig)) == (logs, ["mission"])


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("c_group_alive(1) and c_unit_alive(4) and c_group_dead(3)", True),
        ("c_unit_in_zone(1, 4)", False),
        ("c_all_of_coalition_out_zone('red', 4)", True),
        ("c_unit_altitude_higher(5, 1000) and c_unit_speed_lower(1, 11)", True),
        ("c_flag_equals(7, 3) and c_flag_more_flag(7, 8) and c_flag_is_false(8)", True),
        ("c_time_since_flag(7, 60)", False),
        ("c_predicate('return Unit.getByName(\"Tank\") ~= nil')", True),
        ("c_missile_in_zone(1, 4)", False),
    ],
)
def test_a_triggers_condition(rig, condition, holds):
    host = play(rig, "trigger.action.setUserFlag(7, 3)", [("once", condition, "a_set_flag('held')")])
    host.advance(2)
    assert (host.use("dcs").flag("held"), said(rig)) == (holds, [])


def test_a_triggers_radio_item_sets_its_flag(rig):
    host = play(rig, "", [("once", "true", "a_add_radio_item_for_coalition('blue', 'Go', 9, 5)")])
    host.use("world").join("Ann", "Huey")
    host.advance(2)
    host.use("ui").click("Ann", ["Go"])
    host.advance(1)
    assert host.use("dcs").flag("9") == 5


def test_a_seated_player_is_announced_once_to_each_start(rig):
    script = "world.addEventHandler({ onEvent = function(_, event) if event.id == 20 then env.info('in') end end })"
    host = play(rig, script, settings={"world.players": {"Ann": "Huey"}})
    host.advance(1)
    assert said(rig) == ["in"]
    host.reload("dcs_mission")
    host.advance(1)
    assert said(rig) == ["in", "in"]


def test_a_setting_that_leads_nowhere_is_a_warning(rig):
    play(rig, "", settings={"dcs.replace": {"scirpt.lua": "work.lua"}, "dcs.folder": "svaes"})
    folder, script = rig.warnings()
    assert "'svaes'" in folder
    assert "Did you mean 'script.lua'?" in script
