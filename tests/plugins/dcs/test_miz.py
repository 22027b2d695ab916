import struct
import zipfile

import pytest

from hardpoint import Host, MissionError
from hardpoint_plugins.dcs.catalogue import terrain_cache
from hardpoint_plugins.world import Position
from support import ROOT, corpus, hardpoint

MISSION = """mission = {
  ["triggers"] = { ["zones"] = {
    [1] = { name = "Ring", x = 1, y = 2, radius = 300 },
    [3] = { name = "Box", x = 0, y = 0, radius = 9, type = 2,
            verticies = { {x = 0, y = 0}, {x = 1, y = 0}, {x = 1, y = 1}, {x = 0, y = 1} } } } },
  coalition = { red = { country = { { vehicle = { group = {
    { name = "DictKey_1", route = { points = { { x = 0, y = 0, speed = 0 }, { x = 0, y = 1000, speed = 10 } } },
      units = { { name = "DictKey_2", type = "T-90", x = 0, y = 0, heading = 3.14159265 },
                { name = "Tha'lah \\"2\\"", type = "T-90", x = -40, y = 0 } } },
    { name = "Reserve", lateActivation = true, units = { { name = "R", x = 0, y = 0 } } } } } } } },
  blue = { country = { { plane = { group = {
    { name = "Jets", units = { { name = "Seat", skill = "Client", x = 5, y = 6, alt = 2e3 } } } } } } } } },
}"""


def miz(folder, mission):
    path = folder / "test.miz"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mission", mission)
        archive.writestr("l10n/DEFAULT/dictionary", 'dictionary = { DictKey_1 = "Colonne", DictKey_2 = "Unité" }')
    return path


def test_a_mission_gives_its_units_groups_routes_and_zones(tmp_path):
    with Host.open(miz(tmp_path, MISSION), watch=False) as host:
        world = host.use("world")
        host.advance(10)
        assert [(unit.name, unit.group, unit.position) for unit in world.units()] == [
            ("Unité", "Colonne", Position(0, 0, 100)),
            ('Tha\'lah "2"', "Colonne", Position(-40, 0, 100)),
        ]
        assert [(zone.name, zone.radius, len(zone.corners)) for zone in world.zones()] == [
            ("Ring", 300, 0),
            ("Box", 0, 4),
        ]
        assert world.join("Pilot", "Seat").position == Position(5, 2000, 6)
        assert world.activate("Reserve")
        assert len(world.units()) == 4


@pytest.mark.parametrize(
    ("mission", "message"),
    [
        (MISSION[:300], r"damaged: mission:\d+"),
        ("other = 1", "holds no mission"),
        ("os.exit()", "attempt to index"),
        ("mission = ('x'):rep(1e9)", "attempt to index"),
        ("\x1bLua", "compiled Lua"),
        (MISSION.replace("x = -40", "x = 0/0"), "damaged"),
        (MISSION.replace("x = -40,", ""), "missing required field `x`"),
        (MISSION.replace("x = -40", "x = 1e30"), "must be at most"),
    ],
)
def test_a_damaged_mission_is_refused_with_a_remedy(tmp_path, mission, message):
    with pytest.raises(MissionError, match=f"test.miz: .*{message}.*mission editor"):
        Host.open(miz(tmp_path, mission), watch=False)


def test_a_cut_off_archive_is_refused(tmp_path):
    path = miz(tmp_path, MISSION)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(MissionError, match=r"not a readable \.miz"):
        Host.open(path, watch=False)


@pytest.mark.parametrize(
    ("name", "units", "seats", "late", "zones"),
    [
        ("caucasus-2016", 18, 1, 0, 2),
        ("linked-zone", 1, 0, 0, 1),
        ("syria-small", 22, 2, 0, 0),
        ("two-ships", 2, 0, 0, 0),
        ("normandy-1065", 1065, 0, 0, 0),
        ("kola", 523, 0, 0, 0),
        ("syria-21mb", 358, 0, 3, 233),
    ],
)
def test_real_missions_give_their_known_counts(name, units, seats, late, zones):
    with Host.open(corpus(f"miz/{name}.miz"), watch=False) as host:
        world = host.use("world")
        assert sum(len(group.units) for group in world.groups()) == units
        assert (len(world.units()), len(world.seats()), len(world.zones())) == (units - seats - late, seats, zones)
        assert not any("DictKey" in unit.name + unit.group for unit in world.units())
        host.advance(600)
        assert host.failures == 0


def test_the_ready_made_mods_hit_a_vehicle_on_a_real_mission():
    result = hardpoint(
        "run", corpus("miz/syria-small.miz"), "--mods", "mods/jtac", "--mods", "mods/seeker", "--fast", "--for", 120,
        "--set", "world.players.Pilot=Hélico-1-1", cwd=ROOT, check=True,
    )  # fmt: skip
    assert "Hélico-1-1 is lasing Unité Sol-1-3" in result.stdout
    assert "Missile 1 hit Unité Sol-1-3" in result.stdout


def test_terrain_in_format_one_lies_under_a_mission_on_its_map(rig, monkeypatch):
    """Spelt out, so that no change can drift from what users have stored."""
    monkeypatch.setattr(terrain_cache, "cache_folder", lambda: rig.folder)  # pydcs's facts stay in the shared one
    rig.write(
        "terrain-1/Caucasus/-2_3.f32",
        struct.pack("<4225f", *(100 * row + column for row in range(65) for column in range(65))),
    )
    world = rig.open(settings={"world.source": str(corpus("miz/two-ships.miz"))}).use("world")
    assert world.height(-16_000 + 2 * 125, 24_000 + 5 * 125) == 205
