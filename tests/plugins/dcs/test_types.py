"""What the game's unit types are and carry."""

import re

import pytest

from hardpoint_plugins.dcs.catalogue.types import Catalogue
from hardpoint_plugins.dcs.scripting.combat.munitions import on_pylons


@pytest.fixture(scope="module")
def catalogue():
    return Catalogue(None, pytest.fail)


@pytest.mark.parametrize(
    ("type", "has", "lacks"),
    [
        ("M-109", {"Indirect fire", "Artillery", "Armed vehicles", "LightArmoredUnits", "All"}, {"MLRS"}),
        ("Grad-URAL", {"Indirect fire", "MLRS"}, {"Tanks"}),
        ("BMP-2", {"IFV", "ATGM", "Infantry carriers", "Ground Units Non Airdefence"}, {"HeavyArmoredUnits"}),
        ("T-90", {"Modern Tanks", "HeavyArmoredUnits"}, {"NonAndLightArmoredUnits"}),
        ("Kub 1S91 str", {"MR SAM", "SAM related"}, {"Ground Units Non Airdefence"}),
        ("ZSU-23-4 Shilka", {"Mobile AAA", "Armed Air Defence"}, {"Static AAA"}),
        ("F-16C_50", {"Multirole fighters", "Battle airplanes"}, {"Bombers"}),
        ("MQ-9 Reaper", {"UAVs"}, {"Fighters"}),
        ("Ka-50", {"Attack helicopters"}, {"Transport helicopters"}),
    ],
)
def test_a_type_has_the_games_attributes(catalogue, type, has, lacks):
    attributes = set(catalogue.types[type].attributes)
    assert (has - attributes, lacks & attributes) == (set(), set())


def test_every_fighter_of_the_radar_age_has_a_radar_and_a_gun(catalogue):
    fighters = {"Fighters", "Multirole fighters", "Interceptors"}
    types = {name: each for name, each in catalogue.types.items() if fighters & set(each.attributes)}
    assert {name for name, each in types.items() if not each.radar_range} == {"F-100D", "F4U-1D", "F4U-1D_CW"}
    assert {name[:10] for name, each in types.items() if not each.shells} == {"MiG-25PD", "Mirage-F1B", "Mirage-F1D"}


def test_every_store_that_is_called_a_weapon_is_one(catalogue):
    sounds_like = re.compile(r"Bomb|CBU|\bAAM\b|\bASM\b|AShM|\bARM\b|ATGM|Missile|Rkt|Rocket|Torpedo|\(A[AST]-\d")
    harmless = re.compile(r"Beer|Illum|Empty|Clean|Tank$|Trg Round", re.IGNORECASE)
    weapons = {name for name in catalogue.stores.values() if sounds_like.search(name) and not harmless.search(name)}
    assert len(weapons) > 500
    assert {name for name in weapons if not on_pylons([name])} == set()
