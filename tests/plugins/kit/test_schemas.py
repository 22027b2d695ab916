import json
import tomllib

import pytest
from jsonschema import Draft7Validator

from support import ROOT

FILES = [
    file
    for folder in ROOT.glob("[!.]*/")
    for name in ("mission.toml", "mod.toml")
    for file in sorted(folder.rglob(name))
]


def problems(kind, text):
    schema = json.loads((ROOT / f"plugins/hardpoint_plugins/kit/schemas/{kind}.schema.json").read_text())
    Draft7Validator.check_schema(schema)
    return [error.message for error in Draft7Validator(schema).iter_errors(tomllib.loads(text))]


def test_every_file_in_the_repository_is_valid():
    found = {file: problems(file.stem, file.read_text(encoding="utf-8")) for file in FILES}
    assert {file.stem for file in found} == {"mission", "mod"}
    assert {file: each for file, each in found.items() if each} == {}


@pytest.mark.parametrize(
    ("kind", "text", "word"),
    [
        ("mission", "[mission]\nnmae = 'x'", "nmae"),
        ("mission", "[recon]\nserch_radius = 1", "serch_radius"),
        ("mission", "[host]\ntick_rate = 0", "minimum"),
        ("mission", "[host.mod_limits.jtac]\nframe_sm = 1", "frame_sm"),
        ("mission", "[[world.units]]\nname = 'a'\nside = 'red'\nkind = 'boat'\nposition = { x = 0, z = 0 }", "boat"),
        ("mission", "[[world.units]]\nname = 'a'\nside = 'red'\nkind = 'ship'", "position"),
        ("mission", "name = 'outside any table'", "object"),
        ("mod", "presist = true", "presist"),
        ("mod", "lua = '5.3'", "5.3"),
    ],
)
def test_a_mistake_is_invalid(kind, text, word):
    (problem,) = problems(kind, text)
    assert word in problem


def test_a_mods_own_settings_are_free():
    assert problems("mission", "[my_mod]\nanything = [1, { at = 'all' }]") == []
    assert problems("mod", "[settings]\nanything = [1, { at = 'all' }]") == []
