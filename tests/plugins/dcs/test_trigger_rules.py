import pytest

from dcs_missions import FORCES, play, said

# The tank (1) drives east from the origin. The radar (2) is 3 km north, the JTAC (4) 900 m, and zone 4 has a radius of 50.
ANSWERS = {
    "c_unit_in_zone_unit(1, 1000, 4)": True,
    "c_unit_in_zone_unit(1, 4, 4)": False,
    "c_unit_in_zone_unit(2, 4, 2)": True,
    "c_unit_out_zone_unit(1, 4, 4)": True,
    "c_unit_out_zone_unit(1, 4, 3)": False,
    "c_unit_heading(1, 80, 100)": True,
    "c_unit_heading(1, 350, 10)": False,
    "c_unit_heading(2, 350, 10)": True,
    "c_unit_heading(1, 0, 360)": True,
    "c_unit_pitch(1, -1, 1)": True,
    "c_unit_pitch(1, 5, 90)": False,
    "c_unit_vertical_speed(1, -1, 1)": True,
    "c_unit_vertical_speed(1, 1, 9)": False,
    "c_unit_damaged(2)": True,
    "c_unit_damaged(1)": False,
    "c_unit_damaged(3)": False,
    "c_unit_life_less(2, 50)": True,
    "c_unit_life_less(2, 30)": False,
    "c_coalition_has_airdrome('blue', 22)": True,
    "c_coalition_has_airdrome(2, 22)": True,
    "c_coalition_has_airdrome('red', 22)": False,
    "c_coalition_has_helipad('blue', 22)": False,
    "c_missile_in_zone('4.4', 1, 4)": False,
}


def test_conditions_are_answered_from_the_world(rig):
    triggers = [("once", "true", "a_unit_set_life_percentage(2, 40)")]
    triggers += [("once", f"c_time_after(2) and {rule}", f'a_set_flag("{rule}")') for rule in ANSWERS]
    host = play(rig, "Airbase.getByName('Batumi'):setCoalition(2)", triggers)
    host.advance(4)
    assert said(rig) == []
    assert {rule: bool(host.use("dcs").flag(rule)) for rule in ANSWERS} == ANSWERS


@pytest.mark.parametrize("rule", ["a_unit_emission", "a_unit"])
def test_a_radar_is_switched_off_and_on(rig, rule):
    host = play(rig, "", [("once", "true", f"{rule}_off(2)"), ("once", "c_time_after(2.5)", f"{rule}_on(2)")])
    host.advance(2)
    assert not host.use("world").unit("EWR").emitting
    host.advance(2)
    assert host.use("world").unit("EWR").emitting


@pytest.mark.parametrize("rule", ["a_ai_task", "a_set_ai_task"])
def test_a_triggered_action_is_performed(rig, rule):
    task = (
        "{ id = 'WrappedAction', params = { action = { id = 'Script', params = { command = 'env.info(\"go\")' } } } }"
    )
    forces = FORCES.replace("groupId = 2,", f"groupId = 2, tasks = {{ {task} }},")
    play(rig, "", [("once", "true", f"{rule}(2, 1)")], forces=forces).advance(2)
    assert said(rig) == ["go"]


def test_a_missile_is_seen_as_it_passes_over_a_zone(rig):
    square = "{ x = -4000, y = -500 }, { x = -1000, y = -500 }, { x = -1000, y = 500 }, { x = -4000, y = 500 }"
    forces = FORCES.replace("x = 0, y = 500, radius = 50", f"x = -2500, y = 0, type = 2, verticies = {{ {square} }}")
    triggers = [("edge", f"c_{kind}_in_zone('', 1, 4)", f"a_inc_flag('{kind}', 1)") for kind in ("missile", "bomb")]
    host = play(rig, "", triggers, forces=forces)
    host.advance(2)
    host.use("weapons").fire("Jet", {"target": "EWR"})
    host.advance(1)
    assert host.use("dcs").flag("missile") == 0
    host.advance(40)
    assert (host.use("dcs").flag("missile"), host.use("dcs").flag("bomb")) == (1, 0)


def test_flares_in_a_zone_are_counted(rig):
    script = """
        for second, z in ipairs({ 500, 900, 510 }) do
          timer.scheduleFunction(function() trigger.action.signalFlare({ x = 0, y = 0, z = z }, 1) end, nil, 2 * second)
        end
    """
    host = play(rig, script, [("once", "c_signal_flare_in_zone(1, 2, 4)", "a_set_flag('seen')")])
    host.advance(5.5)
    assert not host.use("dcs").flag("seen")
    host.advance(2)
    assert host.use("dcs").flag("seen")
