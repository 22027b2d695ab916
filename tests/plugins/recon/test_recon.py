import pytest

from hardpoint import HardpointError
from support import on_start, unit

SCOUT = unit("Hawk", "blue", "helicopter", y=100, player="P")
TANK = unit("Tank", x=1000)
FARP = unit("Farp", kind="static", x=1500, attributes=["Helipad"])
LAYERS = ["infantry", "air_defense", "ground_vehicles", "helicopters", "aircraft", "ships", "farp_fob"]


class Scout:
    def __init__(self, rig, units, layers=("ground_vehicles",), start=True, **settings):
        self.rig = rig
        self.host = rig.open([SCOUT, *units], rig.ridge() | {f"recon.{key}": value for key, value in settings.items()})
        self.recon, self.world, self.ui = (self.host.use(name) for name in ("recon", "world", "ui"))
        for layer in layers:
            self.recon.toggle_layer("P", layer)
        if start:
            assert self.recon.start("P")

    def seen(self):
        return {target.unit: target.layer for target in self.recon.active_scan("P").targets}

    def marks(self):
        return [mark.id for mark in self.ui.marks()]

    def refresh(self):
        before = len(self.rig.events("recon_scan_refresh"))
        self.host.advance(10)
        (event,) = self.rig.events("recon_scan_refresh")[before:]
        return event

    def menu(self):
        return [item.label for section in self.ui.menus("P") if section.label == "RECON" for item in section.items]

    def messages(self):
        return [event.text for event in self.rig.events("message") if event.player == "P"]


def test_only_enemies_in_sight_and_in_radius_are_marked_for_the_players_side(rig):
    others = [
        unit("Friend", "blue", x=500),
        unit("Civil", "neutral", x=500),
        unit("Hidden", x=3000),
        unit("Far", z=5000),
    ]
    scout = Scout(rig, [TANK, unit("Edge", z=4998), *others])
    (event,) = rig.events("recon_scan")
    assert (event.player, event.side, event.position.y) == ("P", "blue", 100)
    assert [(t.unit, t.side, t.status, round(t.distance)) for t in event.targets] == [
        ("Tank", "red", "new", 1005),
        ("Edge", "red", "new", 4999),
    ]
    assert event.targets_by_layer == {"ground_vehicles": event.targets}
    assert [mark.id for mark in scout.ui.marks({"side": "blue"})] == [target.mark_id for target in event.targets]
    assert scout.ui.marks({"side": "red"}) == ()


@pytest.mark.parametrize(("offset", "seen"), [(960, False), (975, True)])
def test_the_sight_offset_raises_both_ends(rig, offset, seen):
    assert bool(Scout(rig, [unit("Hidden", x=3000)], sight_offset=offset).seen()) == seen


def test_a_unit_belongs_to_its_first_layer_and_never_falls_through(rig):
    units = [unit("Gun", attributes=["Air Defence"]), unit("Igla", attributes=["Air Defence", "Infantry"]), TANK]
    scout = Scout(rig, [*units, *(unit(kind, kind=kind) for kind in ("helicopter", "plane", "ship", "static"))])
    assert scout.seen() == {"Tank": "ground_vehicles"}
    for layer in set(LAYERS) - {"ground_vehicles"}:
        scout.recon.toggle_layer("P", layer)
    assert scout.seen() == dict(zip(["Igla", "Gun", "Tank", "helicopter", "plane", "ship"], LAYERS, strict=False))
    assert len({mark.shapes for mark in scout.ui.marks()}) == 6
    assert all(1 <= len(mark.shapes) <= 3 for mark in scout.ui.marks())


def test_layers_are_in_order_and_off_at_first(rig):
    scout = Scout(rig, [], layers=(), start=False)
    assert [(layer.name, layer.enabled) for layer in scout.recon.layers("P")] == [(name, False) for name in LAYERS]


def test_a_mod_adds_a_layer_at_its_place_and_takes_it_away_again(rig):
    path = rig.mod("a.lua", 'hp.use("recon").add_layer("armour", { attribute = "Tanks", before = "ground_vehicles" })')
    scout = Scout(rig, [unit("T", attributes=["Tanks"])], layers=["armour"])
    scout.host.reload("a")
    assert (scout.refresh().targets[0].layer, scout.menu()[3]) == ("armour", "Armour [deactivate]")
    assert [shape.shape for shape in scout.ui.marks()[0].shapes] == ["circle"]
    path.unlink()
    scout.host.reload()
    assert (scout.refresh().targets, len(scout.menu())) == ((), 8)


def test_icons_take_the_scale_and_the_units_colour(rig):
    scout = Scout(
        rig,
        [unit("R", attributes=["Infantry"]), unit("N", "neutral", x=9, attributes=["Infantry"])],
        ["infantry"],
        icon_scale=2,
        show_neutrals=True,
    )
    assert [(mark.color, mark.shapes[0].radius) for mark in scout.ui.marks()] == [("red", 60), ("grey", 60)]


def test_a_start_below_the_minimum_altitude_is_refused_and_leaves_the_scan(rig):
    scout = Scout(rig, [TANK])
    marks = scout.marks()
    scout.world.move("Hawk", {"x": 2027, "y": 1040, "z": 0})
    assert scout.recon.start("P") is False
    assert "Too low" in scout.messages()[-1]
    assert scout.marks() == marks


def test_a_start_drops_the_earlier_scan_and_turns_auto_refresh_on(rig):
    scout = Scout(rig, [TANK])
    scout.host.advance(5)
    scout.recon.set_auto_refresh("P", False)
    scout.recon.start("P")
    assert scout.marks() == [2]
    names = [each.event.removeprefix("recon_") for each in rig.seen if each.source == "recon"]
    assert names[1:] == ["scan", "auto_refresh_enabled", "auto_refresh_disabled", "scan", "auto_refresh_enabled"]
    scout.host.advance(21)
    assert [each.t for each in rig.seen if each.event == "recon_scan_refresh"] == [15, 25]


def test_no_layer_is_mentioned_on_a_fresh_start_only(rig):
    scout = Scout(rig, [TANK], layers=())
    scout.recon.start("P")
    for _ in range(2):
        scout.recon.toggle_layer("P", "ships")
    assert sum("no layer" in text for text in scout.messages()) == 1


def test_a_refresh_sorts_its_targets(rig):
    scout = Scout(rig, [unit(name, x=100 * i) for i, name in enumerate(["Still", "Mover", "Dies", "Hides"])])
    ids = {target.unit: target.mark_id for target in scout.recon.active_scan("P").targets}
    scout.world.move("Mover", {"x": 106, "z": 0})
    scout.world.move("Hides", {"x": 3000, "z": 0})
    scout.world.destroy("Dies")
    scout.world.spawn(unit("New", x=900))
    event = scout.refresh()
    assert [(target.unit, target.status) for target in event.targets] == [
        ("Still", "existing"),
        ("Mover", "moved"),
        ("New", "new"),
    ]
    assert (event.moved_targets, event.new_targets) == (event.targets[1:2], event.targets[2:])
    assert [(t.unit, t.reason, t.mark_id) for t in event.lost_targets] == [
        ("Dies", "dead", ids["Dies"]),
        ("Hides", "out_of_los", ids["Hides"]),
    ]
    assert scout.marks() == [target.mark_id for target in event.targets] == [ids["Still"], 5, 6]


def test_a_slow_creep_is_caught(rig):
    scout = Scout(rig, [unit("T", route=[{"x": 1000, "z": 0, "speed": 0.2}])])
    assert [scout.refresh().targets[0].status for _ in range(4)] == ["existing", "existing", "moved", "existing"]


def test_turning_auto_refresh_off_freezes_the_marks(rig):
    scout = Scout(rig, [TANK])
    scout.recon.set_auto_refresh("P", False)
    scout.world.destroy("Tank")
    scout.host.advance(60)
    assert (scout.marks(), rig.events("recon_scan_refresh")) == ([1], [])
    scout.recon.set_auto_refresh("P", True)
    assert scout.refresh().lost_targets[0].reason == "dead"


def test_a_toggle_tells_the_player_and_scans_only_if_a_scan_is_active(rig):
    scout = Scout(rig, [TANK], start=False)
    assert (rig.events("recon_scan"), scout.messages()) == ([], ["Recon layer Ground vehicles: on."])
    scout.recon.start("P")
    assert scout.recon.toggle_layer("P", "ground_vehicles") is False
    assert (scout.marks(), len(rig.events("recon_scan"))) == ([], 2)
    assert [(event.layer, event.enabled) for event in rig.events("recon_layer_toggled")] == [
        ("ground_vehicles", True),
        ("ground_vehicles", False),
    ]


@pytest.mark.parametrize(
    ("service", "call", "name"), [("recon", "stop", "P"), ("world", "leave", "P"), ("world", "destroy", "Hawk")]
)
def test_a_stop_removes_marks_and_timer_and_keeps_the_layers(rig, service, call, name):
    scout = Scout(rig, [TANK, FARP], ["ground_vehicles", "farp_fob"])
    getattr(scout.host.use(service), call)(name)
    scout.host.advance(30)
    assert (scout.marks(), scout.recon.active_scan("P"), rig.events("recon_scan_refresh")) == ([], None, [])
    assert [event.marks for event in rig.events("recon_hide_targets")] == [(1, 2)]
    assert [layer.name for layer in scout.recon.layers("P") if layer.enabled] == ["ground_vehicles", "farp_fob"]


def test_a_base_is_marked_once_and_kept_out_of_sight_until_it_dies(rig):
    scout = Scout(rig, [FARP, unit("Fob", kind="static", x=3000, attributes=["FOB"])], ["farp_fob"])
    scout.recon.toggle_layer("P", "ships")
    scout.world.move("Hawk", {"x": 4000, "y": 100, "z": 0})
    assert scout.refresh().targets == scout.refresh().lost_targets == ()
    assert ([event.unit for event in rig.events("recon_farp_detected")], scout.marks()) == (["Farp", "Fob"], [1, 2])
    scout.world.destroy("Farp")
    assert ([(e.unit, e.position.x) for e in rig.events("recon_farp_lost")], scout.marks()) == ([("Farp", 1500)], [2])
    scout.recon.toggle_layer("P", "farp_fob")
    assert (scout.marks(), len(rig.events("recon_farp_lost"))) == ([], 1)


def test_the_menu_drives_recon_and_its_labels_follow(rig):
    scout = Scout(rig, [TANK], layers=(), start=False)
    assert scout.menu()[:2] == ["RECON [Start]", "Infantry [activate] (X)"]
    scout.ui.click("P", "RECON/Ground vehicles [activate] (X)")
    scout.ui.click("P", "RECON/RECON [Start]")
    assert scout.menu()[:4] == [
        "RECON [Stop]",
        "Infantry [activate]",
        "Air defense [activate]",
        "Ground vehicles [deactivate]",
    ]
    assert scout.seen() == {"Tank": "ground_vehicles"}
    scout.ui.click("P", "RECON/RECON [Stop]")
    assert (scout.menu()[3], len(scout.menu())) == ("Ground vehicles [deactivate] (X)", 8)


def test_enabled_gates_the_menu_and_start(rig):
    scout = Scout(rig, [TANK])
    rig.write("mission.toml", "[recon]\nenabled = false")
    scout.host.reload()
    assert (scout.menu(), scout.marks(), scout.recon.start("P")) == ([], [], False)


STARTERS = {
    "a.lua": 'hp.after(1, function() hp.use("recon").start("P") end)\nhp.on("recon_scan", function(e) hp.log(e.targets_by_layer.ground_vehicles[1].unit) end)',
    "a.py": on_start(
        'hp.after(1, lambda: hp.use("recon").start("P"))\nhp.on("recon_scan", lambda e: hp.log(e.targets[0].unit))'
    ),
}


@pytest.mark.parametrize("mod", STARTERS)
def test_a_scan_outlives_the_mod_that_started_it(rig, mod):
    rig.mod(mod, STARTERS[mod])
    scout = Scout(rig, [TANK], start=False)
    scout.host.advance(1)
    rig.save(mod, "pass" if mod.endswith(".py") else "")
    assert (rig.logs(), scout.refresh().targets[0].mark_id, scout.marks()) == (["Tank"], 1, [1])


def test_a_failed_start_leaves_the_scan_as_it_was(rig):
    scout = Scout(rig, [TANK])
    before = scout.recon.active_scan("P"), scout.marks(), scout.menu()
    rig.save("a.lua", 'local r = hp.use("recon"); r.toggle_layer("P", "ships"); r.stop("P"); r.start("P"); error("no")')
    assert (scout.recon.active_scan("P"), scout.marks(), scout.menu()) == before
    assert scout.refresh().targets[0].status == "existing"


def test_unknown_names_list_the_choices_and_change_nothing(rig):
    scout = Scout(rig, [TANK])
    before = scout.recon.active_scan("P")
    with pytest.raises(HardpointError, match=r"no player 'Q'\. Choose from: P"):
        scout.recon.start("Q")
    with pytest.raises(
        HardpointError,
        match=r"no recon layer 'air_defence'\. Did you mean 'air_defense'\? Choose from: air_defense, aircraft",
    ):
        scout.recon.toggle_layer("P", "air_defence")
    assert scout.recon.active_scan("P") == before


def test_refreshes_of_many_players_are_spread_and_all_keep_their_pace(rig):
    players = [unit(f"H{i}", "blue", "helicopter", y=100, player=f"P{i}") for i in range(20)]
    host = rig.open([*players, *(unit(f"T{i}", x=i, route=[{"x": 4000, "z": 0}]) for i in range(30))])
    for index in range(20):
        host.use("recon").toggle_layer(f"P{index}", "ground_vehicles")
        host.use("recon").start(f"P{index}")
    host.advance(39)
    refreshes = [each for each in rig.seen if each.event == "recon_scan_refresh"]
    assert len(refreshes) == len({each.t for each in refreshes}) == 60
    assert all(len(each.data.moved_targets) == 30 for each in refreshes)
    assert len(host.use("ui").marks()) == 600


def test_a_player_who_dies_and_is_back_within_the_frame_is_stopped_all_the_same(rig):
    rig.mod(
        "a.lua",
        """
        hp.after(1, function()
          hp.use("world").destroy("Hawk")
          hp.use("world").spawn({ name = "Hawk", side = "red", kind = "plane", player = "P", position = { x = 0, y = 900, z = 0 } })
        end)
    """,
    )
    scout = Scout(rig, [TANK])
    scout.host.advance(1)
    assert (scout.recon.active_scan("P"), scout.marks()) == (None, [])
