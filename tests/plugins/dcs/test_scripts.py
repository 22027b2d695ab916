import pytest

from dcs_missions import FORCES, play, said, write_miz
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


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("table.concat({ io.open('granted.txt'):read('*n', '*n', '*l', '*l') }, '|')", "1|2.5| x|y"),
        ("lfs.mkdir('granted.txt')", "false"),
        ("lfs.attributes('granted.txt', 'size') .. tostring(lfs.attributes('granted.txt', 'uid'))", "9nil"),
        ("io.open(('a'):rep(300)) or lfs.attributes(('a'):rep(300))", "nil"),
        ("lfs.dir(lfs.writedir())()", "granted.txt"),
    ],
)
def test_a_call_in_the_granted_folder(rig, expression, value):
    rig.write("saves/granted.txt", "1 2.5 x\ny")
    play(rig, f"env.info(tostring({expression}))", settings={"dcs.folder": "saves"})
    assert said(rig) == [value]


def test_a_script_that_stores_its_state_does_not_reload_itself(rig):
    rig.write("saves/state.lua", "return 1")
    script = """
        env.info(dofile(lfs.writedir() .. "state.lua"))
        io.open(lfs.writedir() .. "state.lua", "w"):write("return 22"):close()
    """
    play(rig, script, settings={"dcs.folder": "saves"}, watch=True)
    rig.idle(0.5)
    assert said(rig) == ["1"]


@pytest.mark.parametrize(
    ("init", "logs"),
    [
        ("initScript = 'env.info(1)', initScriptFile = '',", ["1", "file"]),
        ("initScriptFile = 'ResKey_1',", ["file", "file"]),
        ("initScript = 'env.info(1)', initScriptFile = 'script.lua',", ["1", "file", "file"]),
    ],
)
def test_init_scripts_run_before_the_triggers(rig, init, logs):
    play(rig, "env.info('file')", forces=FORCES + init)
    assert said(rig) == logs


@pytest.mark.parametrize("scripts", [True, False])
def test_a_saved_miz_adds_its_new_units_and_leaves_the_dead(rig, scripts):
    world = play(rig, "", settings={"dcs.scripts": scripts}, watch=True).use("world")
    world.destroy("Tank")
    forces = FORCES.replace('"EWR"', '"New"').replace('"Late"', '"Later"').replace("Reserve", "More")
    write_miz(rig.folder / "test.miz", "Group.getByName('More'):activate()", forces=forces)
    rig.until(lambda: world.unit("New"))
    assert (bool(world.unit("Later")), world.unit("Tank"), said(rig)) == (scripts, None, [])


def test_a_reload_puts_out_a_laser_that_the_new_scripts_lack(rig):
    host = play(rig, BUSY)
    write_miz(rig.folder / "test.miz", "")
    host.reload("dcs_mission")
    host.advance(0.1)
    assert host.use("designations").all() == ()


@pytest.mark.parametrize(
    ("action", "result"),
    [
        ("a_set_flag_value(1, 5); a_dec_flag(1, 2)", "flag(1) == 3"),
        ("a_set_flag(1); a_clear_flag(1); a_set_flag_random(2, 4, 4)", "flag(1) + flag(2) == 4"),
        ("a_deactivate_group(1)", "not Group.getByName('Column')"),
        ("a_explosion_unit(2, 100)", "not Unit.getByName('EWR')"),
        ("a_explosion(4, 0, 5e6)", "not Unit.getByName('Tank') and Unit.getByName('JTAC')"),
        ("a_group_stop(1)", "speed() == 0"),
        ("a_group_off(1)", "speed() == 0"),
        ("a_group_stop(1); a_group_resume(1); a_group_off(1); a_group_on(1)", "speed() == 10"),
        ("a_mark_to_all(1, 'DictKey_1', 4, true, '')", "world.getMarkPanels()[1].text == 'Through the gate'"),
        ("a_mark_to_coalition(1, 'A', 4, 'red')", "world.getMarkPanels()[1].coalition == 1"),
        ("a_mark_to_group(1, 'A', 4, 6); a_remove_mark(1)", "#world.getMarkPanels() == 0"),
    ],
)
def test_a_triggers_action(rig, action, result):
    script = f"""
        local flag, tank = trigger.misc.getUserFlag, Unit.getByName("Tank")
        local function speed() return tank:getVelocity().z end
        timer.scheduleFunction(function() env.info(({result}) and "yes" or "no") end, nil, 2)
    """
    play(rig, script, [("once", "true", action)]).advance(3)
    assert said(rig) == ["yes"]


def test_triggers_address_texts_and_radio_items(rig):
    action = """
        a_out_text_delay_s('blue', 'side', 5); a_out_text_delay_c(2, 'country', 5); a_out_text_delay_g(6, 'group', 5)
        a_out_text_delay_u(6, 'unit', 5); a_out_text_delay_g(5, 'others', 5)
        a_add_radio_item('All', 1, 1); a_add_radio_item('Gone', 1, 1); a_remove_radio_item('Gone')
        a_add_radio_item_for_group(6, 'Ours', 1, 1); a_add_radio_item_for_group(6, 'Old', 1, 1)
        a_remove_radio_item_for_group(6, 'Old'); a_add_radio_item_for_coalition('red', 'Theirs', 1, 1)
    """
    host = play(rig, "", [("once", "true", action)], {"world.players": {"Ann": "Huey"}})
    host.advance(2)
    assert [each.text for each in rig.events("message")] == ["side", "country", "group", "unit"]
    assert {item.label for item in host.use("ui").menus("Ann")} - {"RECON"} == {"All", "Ours"}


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
        ("c_group_alive(1) and c_unit_alive(4) and c_unit_dead(6)", True),
        ("c_group_dead(3) or c_unit_dead(3) or c_group_life_less(3, 50) or c_group_alive(3)", False),
        ("c_unit_altitude_higher_AGL(5, 1000) and c_unit_altitude_lower(5, 3000) and c_unit_speed_higher(1, 9)", True),
        ("c_part_of_coalition_out_zone('blue', 4, 'AIRPLANE') and c_all_of_group_out_zone(2, 4)", True),
        ("c_part_of_coalition_out_zone('red', 4, 'AIRPLANE')", False),
        ("c_random_less(100) and not c_random_less(0) and c_flag_less(7, 4) and c_time_since_flag(7, 0.5)", True),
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
