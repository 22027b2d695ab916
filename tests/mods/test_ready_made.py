from collections import defaultdict

from hardpoint import Host
from hardpoint_plugins.designations.lasing import Lasing
from ports import free_port
from python_bridge import SECRET, Bridge, player
from support import ROOT, unit, wait_for


def test_the_convoy_story_is_told_within_a_minute(rig):
    with Host.open(ROOT / "examples/convoy", watch=False, listeners=[rig.seen.append]) as host:
        host.advance(59)
        assert host.use("world").units({"side": "red"}) == ()
    assert len(rig.events("seeker.hit")) == 3
    assert rig.events("recon_scan")[0].targets == ()

    def first(event, test):
        return next(index for index, each in enumerate(rig.seen) if each.event == event and test(each.data))

    chain = [
        first("recon_scan_refresh", lambda scan: [target.unit for target in scan.new_targets] == ["Lead tank"]),
        first("designation_published", lambda spot: spot.target == "Lead tank"),
        first("seeker.hit", lambda hit: hit["unit"] == "Lead tank"),
        first(
            "recon_scan_refresh",
            lambda scan: [(t.unit, t.reason) for t in scan.lost_targets] == [("Lead tank", "dead")],
        ),
    ]
    assert chain == sorted(chain)
    assert (rig.failures(), rig.warnings()) == ([], [])


def test_a_python_spotter_guides_a_lua_bomb(rig):
    tank = unit("T", route=[{"x": 1000, "z": 0}])
    rig.open([tank], mods=[ROOT / "mods/spotter", ROOT / "mods/glide_bomb"]).advance(11)
    assert rig.logs() == ["Bomb away.", "The bomb hit T."]


def test_two_jtacs_take_one_target_each(rig):
    scouts = [unit(name, "blue", "helicopter", y=300) for name in ("A", "B")]
    host = rig.open([*scouts, unit("T1", x=500), unit("T2", x=-500)], mods=[ROOT / "mods/jtac"])
    host.advance(2)
    assert {spot.designator: spot.target for spot in host.use("designations").all()} == {"A": "T1", "B": "T2"}


def test_the_afac_of_a_full_server_looks_a_little_in_each_frame(rig, monkeypatch):
    scouts = [unit(f"H{n}", "blue", "helicopter", x=n, y=300, player=f"Pilot {n}") for n in range(40)]
    hidden = [unit(f"T{n}", x=5000 + n) for n in range(5)]
    looks, obstacle = defaultdict(set), Lasing.obstacle

    def look(self, source, spot):
        looks[rig.host.now()].add(source.name)
        return obstacle(self, source, spot)

    monkeypatch.setattr(Lasing, "obstacle", look)
    rig.open(scouts + hidden, {"designations.lase_range": 1000}, mods=[ROOT / "mods/afac"]).advance(2)
    assert (len(set().union(*looks.values())), max(map(len, looks.values()))) == (40, 2)


def test_the_afac_hands_back_the_code_of_a_player_who_leaves(rig):
    settings = {"designations.lowest_code": 1511, "designations.highest_code": 1512, "afac.codes": []}
    host = rig.open([unit("H", "blue", "helicopter", y=300), unit("T", x=500)], settings, mods=[ROOT / "mods/afac"])
    for _ in range(3):
        host.use("world").join("Ann", "H")
        host.advance(2)
        assert host.use("designations").get("H").target == "T"
        host.use("world").leave("Ann")
        host.advance(2)
    assert rig.failures() == []


def test_hill_places_a_player_once_it_is_allowed_to(rig):
    settings = {"world.source": f"bridge://127.0.0.1:{(port := free_port())}", "bridge.secret": SECRET}
    world = rig.open(settings=settings, mods=[ROOT / "mods/hill"], watch=True).use("world")
    (bridge := Bridge(rig, port)).begin(player("Ann"))
    assert (world.player_side("Ann"), rig.host.state("hill")["teams"]) == ("blue", {})
    rig.write("mission.toml", '[world.allow]\nhill = "all"')
    wait_for(lambda: world.player_side("Ann") == "red", bridge.call)
