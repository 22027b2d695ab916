import re

import pytest

from acmi import PLANE, at, recording
from squadron import MODS, fly
from support import hardpoint, unit

UNITS = [
    unit("Hawk", "blue", "helicopter", y=600, player="Pilot"),
    unit("Viper", "blue", "plane", y=900, player="Ann"),
    unit("Truck", x=300, type="Truck"),
    unit("Sam", z=2000, type="Sam", attributes=["Air Defence"]),
]


def test_in_the_simulation_and_the_scores_outlast_a_restart(rig):
    assert fly(rig, {}, lambda: rig.host.use("world").destroy("Sam", {"by": "Viper"}), UNITS) == "0 north, 2000 east"
    rig.host.close()
    rig.open(UNITS, mods=MODS).use("picture").say("Ann", "-score")
    assert rig.events("message")[-1].text.startswith("1. Ann: 0.5")
    assert rig.events("message")[-1].player == "Ann"


def test_on_a_recording(rig):
    rig.write("sortie.acmi", recording(f"""
        0,ReferenceLongitude=41,ReferenceLatitude=42
        #0
        1,{at(0, 600, 0)},Type=Air+Rotorcraft,Name=Hawk,Pilot=Pilot,Color=Blue
        2,{at(-900, 900, 0)},{PLANE},Pilot=Ann,Color=Blue
        3,{at(300, 0, 0)},Type=Ground+Vehicle,Name=Truck,Color=Red
        4,{at(0, 0, 2000)},Type=Ground+AntiAircraft,Name=Sam,Color=Red
        #3
        5,{at(-900, 900, 0)},Type=Weapon+Missile,Name=AGM-65,Parent=2,Color=Blue
        #4
        5,{at(0, 0, 2000)}
        #4.1
        -5
        -4
        #20
        """))  # fmt: skip
    grid = fly(rig, {"world.source": "sortie.acmi"}, lambda: None, controller="Pilot")
    assert re.fullmatch(r"37T FG \d{5} \d{5}", grid)


@pytest.mark.slow
def test_new_offers_both_with_their_tests(tmp_path):
    hardpoint("new", "mission", tmp_path / "m", "--with", "afac", "--with", "scoreboard", check=True)
    hardpoint("check", tmp_path / "m", check=True)
    assert " passed" in hardpoint("test", tmp_path / "m", check=True).stdout
