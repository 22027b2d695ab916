import pytest

from dcs_missions import FORCES, play, said

HERE = "local action, here, there = trigger.action, { x = 0, y = 0, z = 0 }, { x = 9, y = 0, z = 9 }; "
KILL_JET = "trigger.action.explosion(Unit.getByName('Jet'):getPoint(), 1000)"
ADD_HUT = "coalition.addStaticObject(2, { name = 'Hut', type = 'Hut', x = 7000, y = 0 })\n"
KILL_HUT = ADD_HUT + "trigger.action.explosion({ x = 7000, y = 0, z = 0 }, 1000)\n"


def cautions(rig):
    return [text for text in rig.warnings() if "would not work in the game" in text]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("math.randomseed(1)", "randomseed"),
        ("local id = timer.scheduleFunction(print, 1, 9); timer.removeFunction(id); timer.removeFunction(id)", "timer"),
        ("action.markToAll(1, '', here); action.removeMark(1); action.markToAll(1, '', here)", "used before"),
        ("action.markupToAll(2, -1, n, here, 50)", "circleToAll"),
        ("action.markupToAll(3, -1, n, here, there)", "rectToAll"),
        ("action.markupToAll(8, -1, n, here, there)", "crashes"),
        ("assert(net.get_name(1) == 'Ann')", "is the server"),
    ],
)
def test_what_the_game_refuses_works_and_warns_once_at_its_line(rig, code, words):
    play(rig, f"{HERE}\nfor n = 1, 3 do {code} end env.info('done')", settings={"world.players": {"Ann": "Huey"}})
    assert said(rig) == ["done"]
    assert [words in text and "script.lua:2: " in text for text in cautions(rig)] == [True]


@pytest.mark.parametrize(("look", "seen"), [("getPoint().x", "3000"), ("getLife()", "0")])
def test_a_removed_unit_still_answers_with_a_warning(rig, look, seen):
    later = f"timer.scheduleFunction(function() env.info(radar:{look}) end, nil, 2)"
    play(rig, f"local radar = Unit.getByName('EWR'); radar:destroy(); {later}").advance(3)
    assert (said(rig), ["isExist" in text for text in cautions(rig)]) == ([seen], [True])


def test_what_the_game_allows_gets_no_warning(rig):
    script = """
        action.circleToAll(-1, 1, here, 50); action.setMarkupRadius(1, 60); action.rectToAll(-1, 2, here, there)
        action.markupToAll(3, -1, 3, here, there, { x = 20, y = 0, z = 1 })
        timer.removeFunction(timer.scheduleFunction(print, 1, 9))
        env.info(net.get_name(net.get_server_id()) .. net.get_player_list()[1])
    """
    host = play(rig, HERE + script, settings={"world.players": {"Ann": "Huey"}})
    assert (said(rig), cautions(rig)) == (["Server2"], [])
    assert [len(mark.shapes[0].points) for mark in host.use("ui").marks()[1:]] == [4, 3]


def test_an_aircraft_is_lost_and_crashes_and_its_events_carry_plain_data(rig):
    script = """world.addEventHandler({ onEvent = function(_, event)
        local data = event.initiator_data
        if data then env.info(event.id .. data.unit_name .. data.mission_id .. data.unit_type .. data.coalition) end
    end }); """
    play(rig, script + KILL_JET).advance(1)
    assert (said(rig), cautions(rig)) == (["30Jet5A-10C2", "9Jet5A-10C2", "5Jet5A-10C2"], [])


@pytest.mark.parametrize(("event", "heard"), [("DEAD", []), ("CRASH", ["down"])])
def test_an_aircraft_crashes_and_is_never_dead(rig, event, heard):
    handler = f"function(_, event) if event.id == world.event.S_EVENT_{event} then env.info('down') end end"
    play(rig, f"world.addEventHandler({{ onEvent = {handler} }}); {KILL_JET}").advance(1)
    assert said(rig) == heard


@pytest.mark.parametrize(("look", "seen"), [("hut:getLife()", "0"), ("hut:getName()", "Hut")])
def test_a_killed_static_is_found_until_it_is_cleared(rig, look, seen):
    script = f"""timer.scheduleFunction(function()
        local hut = StaticObject.getByName('Hut')
        env.info({look}); hut:destroy(); env.info(tostring(StaticObject.getByName('Hut')))
    end, nil, 1)"""
    play(rig, KILL_HUT + script).advance(2)
    assert (said(rig), len(cautions(rig))) == ([seen, "nil"], 0)


def test_an_added_farp_is_an_airbase_that_can_be_destroyed(rig):
    script = """
        local pad = coalition.addStaticObject(2, { name = 'Pad', type = 'FARP', category = 'Heliports', x = 1, y = 1 })
        env.info(#coalition.getStaticObjects(2) .. tostring(pad == Airbase.getByName('Pad')))
        pad:destroy()
    """
    host = play(rig, ADD_HUT + script)
    host.advance(1)
    assert (said(rig), host.use("world").unit("Pad")) == (["1true"], None)


def test_a_marks_time_is_the_time_of_day(rig):
    script = """
        world.addEventHandler({ onEvent = function(_, e) if e.idx then env.info(math.floor(e.time)) end end })
        action.markToAll(1, '', here); env.info(world.getMarkPanels()[1].time)
    """
    play(rig, HERE + script).advance(1)
    assert said(rig) == ["28800", "28800"]


def test_an_other_command_sets_its_flag_until_it_is_removed(rig):
    script = """
        action.addOtherCommandForGroup(6, 'Go', 'go', 3)
        action.addOtherCommand('Gone', 'x', 1); action.removeOtherCommand('Gone')
    """
    host = play(rig, HERE + script, settings={"world.players": {"Ann": "Huey"}})
    host.use("ui").click("Ann", ["Go"])
    host.advance(1)
    assert host.use("dcs").flag("go") == 3
    with pytest.raises(Exception, match="Gone"):
        host.use("ui").click("Ann", ["Gone"])


def test_the_games_other_names_answer(rig):
    answers = {
        "Weapon.flag.GuidedShell": "137438953472",
        "Weapon.flag.LGB + Weapon.flag.TvGB + Weapon.flag.SNSGB == Weapon.flag.GuidedBomb": "true",
        "world.event.S_EVENT_GROUP_CHANGE_OPTION": "61",
        "world.BirthPlace.wsBirthPlace_Ship_Hot": "13",
        "country.USA": "2",
        "timer.getPause()": "false",
        "env.getMissionName()": "test",
        "tank:isAlive() and not tank:isDead()": "true",
        "tank:getAirbase()": "nil",
        "type(tank:getID())": "number",
        "type(coalition.addGroup(0, 2, { units = { { type = 'T-90', x = 1, y = 1 } } }):getUnit(1):getID())": "number",
    }
    script = "".join(f"env.info(tostring({each}))\n" for each in answers)
    play(rig, f"local tank = Unit.getByName('Tank')\n{script} log.write('Ours', log.INFO, '%d up', 2); log.info('5%')")
    assert said(rig) == [*answers.values(), "Ours: 2 up", "5%"]


def test_a_units_category_comes_with_its_kind(rig):
    play(rig, "env.info(table.concat({ Unit.getByName('Tank'):getCategory() }, ' '))")
    assert said(rig) == ["1 2"]


def test_a_miz_that_a_tool_wrote_is_read_as_loosely_as_the_game_reads_it(rig):
    forces = FORCES.replace("groupId = 1,", 'groupId = 1, uncontrolled = "", lateActivation = 0,')
    host = play(rig, "", forces=forces.replace("speed = 10", 'speed = "10"'))
    host.advance(10)
    assert host.use("world").unit("Tank").position.z == pytest.approx(100)
