"""Take-offs and landings in recordings."""

import math
import random

import pytest

from acmi import at, recording
from support import corpus, unit

PLANE, HELICOPTER = "Air+FixedWing", "Air+Rotorcraft"
SORTIE = (10, 0, 0, 0), (20, 0, 80, 0), (20, 80, 80, 10), (50, 70, 70, -4), (30, 70, 0, 0), (10, 0, 0, 0)


def flown(y, *legs, x=0.0):
    """A place for each half second. A leg is its seconds, its first and last speed, and its rate of climb."""
    places = [(x, y)]
    for seconds, first, last, climb in legs:
        for step in range(steps := 2 * seconds):
            x, y = x + (first + (last - first) * (step + 0.5) / steps) / 2, y + climb / 2
            places.append((round(x, 2), round(y, 2)))
    return places


def text_of(type, places, ship_speed=None, extra=None, abeam=0):
    """As DCS does, it leaves out what has not moved."""
    lines = []
    for step, (x, y) in enumerate(places):
        lines += [f"#{step / 2}", *(extra or {}).get(step / 2, ())]
        if ship_speed is not None:
            x += ship_speed * step / 2
            lines.append(f"2,{at(ship_speed * step / 2, 0, 500)}" + ",Type=Sea,Pilot=Carrier" * (step == 0))
        if step == 0 or ship_speed or places[step - 1] != places[step]:
            lines.append(f"1,{at(x, y, 500 + abeam)}" + f",Type={type},Pilot=A" * (step == 0))
    return recording("\n".join(lines) + "\n")


def events_of(rig, source, **settings):
    told = []
    host = rig.open(settings={"world.source": source, **settings})
    for name in ("unit_took_off", "unit_landed"):
        host.on(name, lambda event, name=name: told.append((name[5:], event.unit, host.now(), event.place)))
    host.run(speed=None)
    return told


def play(rig, text, **settings):
    rig.write("flight.acmi", text)
    return [(name, time, place) for name, _, time, place in events_of(rig, "flight.acmi", **settings)]


def within(seconds, after):
    return pytest.approx(after + seconds / 2, abs=seconds / 2 + 0.11)


@pytest.mark.parametrize("slope", [0, 0.01, -0.01])
@pytest.mark.parametrize("height", [20, -300, 3600])
def test_a_plane_takes_off_as_it_climbs_and_lands_as_it_rolls_out_at_any_airfield(rig, height, slope):
    out = (10, 0, 0, 0), (10, 8, 8, 8 * slope), (20, 8, 80, 44 * slope), (20, 80, 120, 10)
    back = (20, 120, 70, 0), (50, 70, 70, -4), (30, 70, 10, 40 * slope), (10, 0, 0, 0)
    told = play(rig, text_of(PLANE, flown(height, *out, *back)))
    assert told == [("took_off", within(3, 40), None), ("landed", within(20, 130), None)]


LOOP = [(200 * math.sin(step / 5), 1000 - 200 * math.cos(step / 5)) for step in range(40)]


@pytest.mark.parametrize(
    ("type", "places"),
    [
        (PLANE, LOOP),
        (PLANE, flown(9000, (2, 0, 0, 0), (9, 250, 250, 0))),
        (PLANE, flown(900, (9, 250, 250, 0))),
        (PLANE, flown(900, (5, 90, 90, -5), (5, 90, 0, 40), (2, 0, 0, 3), (2, 0, 0, -3), (9, 0, 90, -40))),  # a stall turn
        (PLANE, flown(900, (20, 60, 60, -4), (50, 60, 30, 0))),  # a light plane slows in the circuit
        (PLANE, flown(900, (20, 200, 200, -9), (30, 200, 70, 0))),  # a jet does, with its air brake
        (PLANE, flown(1900, (10, 90, 90, 0), (25, 90, 42, 0), (60, 42, 90, -10))),
        (PLANE, flown(1900, (10, 90, 90, -5), (25, 90, 42, 0), (60, 42, 90, -10))),
        (PLANE, flown(1500, (20, 25, 25, -1), (20, 12, 12, 0), (30, 25, 25, 1))),  # a glider, into the wind
        (PLANE, flown(1500, (20, 70, 70, -4), (30, 0, 0, 0), (30, 70, 70, -4))),  # a gap in its news
        (HELICOPTER, flown(500, (9, 40, 40, 2), (20, 40, 0, 0), (30, 0, 0, 0), (9, 0, 30, 0))),
        (HELICOPTER, flown(500, (9, 40, 40, -2), (20, 40, 2, 0), (30, 2, 2, 0))),
    ],
)  # fmt: skip
def test_an_aircraft_that_only_flies_neither_takes_off_nor_lands(rig, type, places):
    assert play(rig, text_of(type, places)) == []
    assert rig.host.use("world").unit("A").in_air


def test_a_parked_aircraft_is_on_the_ground_from_the_start(rig):
    rig.write("flight.acmi", text_of(HELICOPTER, flown(500, (9, 0, 0, 0))))
    assert not rig.open(settings={"world.source": "flight.acmi"}).use("world").unit("A").in_air


def test_a_helicopter_lands_on_a_hill_though_nothing_more_is_said_of_it(rig):
    places = flown(500, (10, 0, 0, 0), (10, 0, 0, 2), (20, 30, 30, 10), (10, 30, 0, -2), (10, 0, 0, -1), (20, 0, 0, 0))
    assert play(rig, text_of(HELICOPTER, places)) == [
        ("took_off", within(7, 10), None),
        ("landed", within(6, 60), None),
    ]


@pytest.mark.parametrize(
    ("type", "legs"),
    [
        (HELICOPTER, [(10, 0, 0, 3), (5, 10, 10, 0), (5, -10, -10, 0), (10, 0, 0, -3)]),
        (PLANE, [(2, 0, 70, 0), (8, 70, 70, 5), (10, -130, -130, 0), (8, 55, 55, -5), (2, 55, 0, 0)]),
    ],
)
def test_a_moving_deck_is_left_and_landed_on(rig, type, legs):
    told = play(rig, text_of(type, flown(20, (10, 0, 0, 0), *legs, (15, 0, 0, 0), x=60), ship_speed=14))
    assert told == [("took_off", within(6, 10), "Carrier"), ("landed", within(7, 40), "Carrier")]


def test_with_terrain_a_hover_is_flight(rig):
    rig.write("N00E000.hgt", (200).to_bytes(2, "big") * 1201**2)
    places = flown(600, (9, 0, 0, -9), (20, 0, 0, 0), (30, 0, 0, -10), (19, 0, 0, -1), (9, 0, 0, 0), x=3000)
    assert play(rig, text_of(HELICOPTER, places), **{"world.terrain": "N00E000.hgt"}) == [
        ("landed", within(3, 75), None)
    ]


@pytest.mark.parametrize(
    ("up", "down"), [("0,Event=TakenOff|1|", "0,Event=Landed|1|Back"), ("1,OnGround=0", "1,OnGround=1")]
)
def test_what_a_recording_states_is_not_inferred(rig, up, down):
    text = text_of(PLANE, flown(170, *SORTIE), extra={29: [up], 101: [down]})
    assert play(rig, text) == [("took_off", within(0, 29), None), ("landed", within(0, 101), None)]


@pytest.mark.parametrize("height", [0, 300])
@pytest.mark.parametrize("extra", [{30: ["0,Event=TakenOff|1|"]}, {100: ["0,Event=Landed|1|"]}])
def test_after_a_stated_event_the_rest_are_still_inferred(rig, height, extra):
    told = play(rig, text_of(PLANE, flown(height, *SORTIE, *SORTIE), extra=extra))
    assert [name for name, _, _ in told] == ["took_off", "landed"] * 2


@pytest.mark.parametrize(
    ("type", "legs", "expected"),
    [
        (PLANE, [(50, 35, 35, -2), (20, 30, 10, 0.6), (5, 10, 0, 0.15), (20, 0, 0, 0)], ["landed"]),  # uphill
        (HELICOPTER, [(50, 20, 20, 4), (10, 20, 0, 0), (2, 0, 0, -0.4), (10, 0, 0, 0)], ["landed"]),  # a hilltop
        (HELICOPTER, [(50, 20, 20, 4), (10, 20, 0, 0), (70, 0, 0, 0)], ["landed"]),
        (PLANE, [(300, 150, 150, 0), (40, 70, 70, -4), (20, 70, 30, 0)], ["landed"]),  # after a long cruise
        (PLANE, [(20, 25, 80, 0), (30, 80, 120, 10)], ["took_off"]),  # first seen on its roll
        (PLANE, [(10, 50, 80, 0), (30, 80, 120, 10)], ["took_off"]),
        (PLANE, [(10, 22, 22, 0), (20, 22, 0, 0), *SORTIE], ["took_off", "landed"]),  # or in a fast taxi
        (PLANE, [(20, 70, 70, -4), (20, 70, 30, 0), (20, 30, 60, -10)], ["landed", "took_off"]),  # no runway is so steep
    ],
)  # fmt: skip
def test_an_unusual_start_or_end_has_its_events(rig, type, legs, expected):
    assert [name for name, _, _ in play(rig, text_of(type, flown(900, *legs)))] == expected


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("type", "legs", "expected"),
    [
        (PLANE, [(200, 0, 0, 0)], []),
        (HELICOPTER, [(200, 0, 0, 0)], []),
        (PLANE, [*SORTIE, (60, 0, 0, 0)], [("took_off", within(4, 30), None), ("landed", within(90, 100), None)]),
    ],
)
def test_a_noisy_altitude_adds_no_event(rig, seed, type, legs, expected):
    noise = random.Random(seed)
    assert play(rig, text_of(type, [(x, y + noise.gauss(0, 1.5)) for x, y in flown(300, *legs)])) == expected


@pytest.mark.parametrize(("height", "abeam"), [(45, 200), (20, 200), (45, 0)])
def test_a_helicopter_that_keeps_pace_with_a_ship_is_not_on_it(rig, height, abeam):
    text = text_of(HELICOPTER, flown(height + 60, (20, 0, 0, -3), (90, 0, 0, 0)), ship_speed=14, abeam=abeam)
    assert play(rig, text) == []


def test_our_recording_of_a_recording_has_the_same_events(rig):
    late = {
        step: [f"3,{at(200 * step, 3000, 0)}" + f",Type={PLANE},Pilot=B" * (step == 5)] for step in range(5, 140, 5)
    }
    told = play(rig, text_of(PLANE, flown(300, *SORTIE), extra=late), **{"tacview.record": "out.acmi"})
    rig.host.close()
    assert len(told) == 2
    assert [each[:3] for each in events_of(rig, "out.acmi")] == [(name, "A", within(0, time)) for name, time, _ in told]


def test_our_recording_keeps_its_take_offs_and_a_stop_in_the_air_is_no_landing(rig):
    route = [{"x": 900, "y": 300, "z": 0, "speed": 100}, {"x": 1800, "y": 200, "z": 0}]
    rig.open([unit("A", "blue", "plane", route=route)], {"tacview.record": "out.acmi"}).advance(40)
    rig.host.close()
    assert [each[:3] for each in events_of(rig, "out.acmi")] == [("took_off", "A", within(1, 0))]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("late-clock.txt.acmi", []),
        ("free-flight.txt.acmi", [("took_off", "Yak-40 #701", 50), ("took_off", "Tu-95MS #801", 85), ("landed", "Player", 202)]),
        (
            "dogfight.zip.acmi",
            [
                *[("took_off", f"Aerial-1-{n}", time) for n, time in enumerate((161, 174, 189, 245), 1)],
                *[("took_off", f"Aerial-2-{n}", time) for n, time in enumerate((258, 276, 295, 317), 1)],
                ("landed", "Aerial-1-2", 2975),
            ],
        ),
    ],
)  # fmt: skip
def test_real_flights_are_told_soon_after_the_wheels_leave_or_meet_the_runway(rig, name, expected):
    told = events_of(rig, str(corpus(f"acmi/{name}")), **{"host.tick_rate": 2})
    assert [each[:3] for each in told] == [(event, name, within(20, time)) for event, name, time in expected]
