"""Shots, kills and blame, read from recordings and written to them."""

import pytest

from acmi import PLANE, at, read_independently, recording
from hardpoint_plugins.weapons import FireOptions
from support import corpus, unit

DUEL = f"""
    #0
    1,{at(0, 900, 0)},{PLANE},Pilot=A,Color=Blue
    2,{at(5000, 900, 0)},{PLANE},Pilot=B,Color=Red
    3,{at(0, 900, 150)},{PLANE},Pilot=C,Color=Blue
    #1
    a,{at(10, 900, 0)},Type=Weapon+Missile,Name=AIM-9,Color=Blue
    #5
    a,{at(4970, 900, 0)}
    -a
    #6
    -2
    #7
"""


def play(rig, text, **settings):
    rig.write("flight.acmi", recording(text))
    rig.open(settings={"world.source": "flight.acmi", **settings}).run(speed=None)


def shots(rig):
    return [(event.by, event.weapon, event.target) for event in rig.events("weapon_fired")]


def deaths(rig):
    return [(event.unit, event.reason, event.by, event.weapon) for event in rig.events("unit_destroyed")]


def notes(rig):
    return "\n".join(event.text for event in rig.events("import_noted"))


@pytest.mark.parametrize("rate", [0.1, 2])
def test_the_dogfight_has_six_shots_three_kills_and_a_collision_at_any_tick_rate(rig, rate):
    rig.open(settings={"world.source": str(corpus("acmi/dogfight.zip.acmi")), "host.tick_rate": rate}).run(speed=None)
    assert shots(rig) == [("Aerial-1-4", f"AIM_{number}", None) for number in (7, 9, 9, 7, 9, 9)]
    assert deaths(rig) == [
        ("Aerial-2-2", "destroyed", "Aerial-1-4", "AIM_7"),
        ("Aerial-2-3", "destroyed", "Aerial-1-4", "AIM_7"),
        ("Aerial-2-4", "destroyed", "Aerial-1-1", "collision"),
        ("Aerial-1-1", "destroyed", "Aerial-2-4", "collision"),
        ("Aerial-2-1", "destroyed", "Aerial-1-4", "AIM_9"),
    ]
    assert "Aerial-2-4 went as it met Aerial-1-1" in notes(rig)
    assert "Type Projectile+Shell are left out" in notes(rig)


@pytest.mark.parametrize(
    ("settings", "death"),
    [
        ({}, ("destroyed", "A", "AIM-9")),
        ({"tacview.kill_radius": 0}, ("removed", None, None)),
        ({"tacview.launch_radius": 5}, ("destroyed", None, "AIM-9")),
        ({"tacview.corrections": {"#a": {"by": "C"}}}, ("destroyed", "C", "AIM-9")),
        ({"tacview.corrections": {"B": {"by": "C", "weapon": "gun"}}}, ("destroyed", "C", "gun")),
        ({"tacview.corrections": {"B": {"fate": "removed"}}}, ("removed", None, None)),
        ({"tacview.corrections": {"AIM-9": {"kind": "ignored"}}}, ("removed", None, None)),
    ],
)
def test_settings_correct_the_guessed_blame(rig, settings, death):
    play(rig, DUEL, **settings)
    assert deaths(rig) == [("B", *death)]


@pytest.mark.parametrize(
    ("start", "fates"),
    [
        (420, [("A", "destroyed", "B", "collision"), ("B", "destroyed", "A", "collision")]),
        (20, [("A", "removed", None, None), ("B", "removed", None, None)]),
    ],
)
def test_aircraft_that_go_as_they_meet_have_collided_but_a_formation_has_not(rig, start, fates):
    first = f"1,{at(0, 900, 0)},{PLANE},Pilot=A\n2,{at(start, 900, 0)},{PLANE},Pilot=B"
    play(rig, f"#0\n{first}\n#1\n1,{at(200, 900, 0)}\n2,{at(220, 900, 0)}\n-1\n-2\n#2\n")
    assert deaths(rig) == fates


def test_what_a_recording_states_is_not_guessed(rig):
    play(rig, DUEL.replace("AIM-9", "AIM-9,Parent=03,LockedTarget=2").replace("-2", "0,Event=LeftArea|2|\n    -2"))
    assert (shots(rig), deaths(rig)) == ([("C", "AIM-9", "B")], [("B", "removed", None, None)])
    assert "taken to be" not in notes(rig)


def test_objects_with_no_type_are_told_by_name_or_motion_with_a_warning(rig):
    names = ["F16", "Mi-24P", "T-72B", "Thing", "Mover", "Odd"]
    first = "".join(f"{id},{at(0, 0, 0)},Name={name},Pilot={name}\n" for id, name in enumerate(names, 1))
    corrections = {"Odd": {"kind": "ship", "side": "red"}}
    play(rig, f"#0\n{first}#1\n5,{at(200, 0, 0)}\n#2\n", **{"tacview.corrections": corrections})
    world = rig.host.use("world")
    assert [world.unit(name).kind for name in names] == ["plane", "helicopter", "vehicle", "vehicle", "plane", "ship"]
    assert world.unit("Odd").side == "red"
    assert {text.split()[1] for text in rig.warnings() if "has no Type" in text} == set(names) - {"Odd"}


def test_what_is_left_out_is_named(rig):
    play(rig, f"#0\n#1\n1,{at(0, 0, 0)},{PLANE},Color=Green,Mach=2\n2,{PLANE}\n0,Event=Message|1|hi\n#2\n")
    for words in ("Mach, Message events", "the Color Green", "no position, as #2"):
        assert words in notes(rig)


def test_decimal_commas_play_with_one_warning(rig):
    play(rig, f"0,ReferenceLatitude=1,5\n#0\n1,T=30,1|50|600,5|-7,25|8,{PLANE},RadarRange=9,5\n#1,5\n")
    (jet,) = rig.host.use("world").units()
    assert (jet.position.x, jet.position.y, jet.position.z, jet.detection_range) == (8, 600.5, -7.25, 9.5)
    assert rig.host.now() == pytest.approx(1.5)
    (warning,) = rig.warnings()
    assert "decimal commas" in warning


@pytest.mark.parametrize("wait", [0, 1])
def test_our_recording_plays_back_with_the_same_shots_kills_and_blame(rig, wait):
    units = [
        unit("Hawk, 1", "blue", "plane", y=900, player="Bob"),
        unit("Depot", kind="static", x=3000),
        unit("Truck", x=6000),
        unit("Leaver", x=3000, z=90),
    ]
    host = rig.open(units, {"tacview.record": "out.acmi"})
    world = host.use("world")
    host.advance(wait)
    host.use("weapons").fire("Hawk, 1", FireOptions(target="Depot", weapon="AGM", power=5))
    world.spawn(unit("Brief", x=9000))
    world.destroy("Brief", {"by": "Truck"})
    world.destroy("Truck", {"by": "Hawk, 1", "weapon": "gun"})
    host.advance(1)
    world.destroy("Hawk, 1")
    host.advance(10)
    world.remove("Leaver")
    host.advance(1)
    lived = shots(rig), deaths(rig), [event.by_player for event in rig.events("unit_destroyed")]
    host.close()
    assert ("Depot", "destroyed", "Hawk, 1", "AGM") in lived[1]
    read = read_independently(rig.folder / "out.acmi")
    assert [event[2] for event in read.events] == ["Destroyed"] * 4 + ["LeftArea"]
    assert len(read.store.states[next(id for id, each in read.objects.items() if each.name == "AGM")]) > 15

    rig.seen.clear()
    rig.mod("counter.py", "@hookimpl\ndef on_weapon_fired(hp, event):\n    hp.state['by'] = event.by")
    rig.open(settings={"world.source": "out.acmi"}).advance(wait + 5)
    assert rig.host.state("counter") == {"by": "Hawk, 1"}
    (weapon,) = rig.host.use("weapons").in_flight()
    assert weapon.position.x == pytest.approx(1437, abs=30)
    rig.host.run(speed=None)
    assert (shots(rig), deaths(rig), [event.by_player for event in rig.events("unit_destroyed")]) == lived


def test_an_id_that_is_used_again_at_once_does_not_move_its_last_owner(rig):
    play(rig, DUEL.replace("-2", f"-2\n    2,{at(9, 9, 9)},{PLANE},Pilot=D"))
    assert [(event.unit, event.position.x) for event in rig.events("unit_destroyed")] == [("B", 5000)]
    assert rig.host.use("world").unit("D").position.x == 9


def test_a_correction_that_matches_nothing_is_named(rig):
    play(rig, DUEL, **{"tacview.corrections": {"B": {"by": "C"}, "Bee": {"by": "C"}}})
    (warning,) = rig.warnings()
    assert "'Bee' in tacview.corrections matched no object" in warning


def test_our_recording_keeps_where_a_unit_died(rig):
    play(rig, DUEL.replace("#6", f"#5.5\n    2,{at(5050, 900, 0)}\n    #6"), **{
        "tacview.record": "out.acmi", "tacview.record_interval": 60,
    })  # fmt: skip
    rig.host.close()
    rig.open(settings={"world.source": "out.acmi"}).run(speed=None)
    lived, replayed = (event.position.x for event in rig.events("unit_destroyed"))
    assert lived >= 5050
    assert replayed == pytest.approx(lived, abs=0.1)
