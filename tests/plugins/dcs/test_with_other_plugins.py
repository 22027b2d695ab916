from acmi import PLANE, at, recording
from dcs_missions import write_miz
from support import corpus, unit
from web import Console


def replay(rig, source, script):
    rig.write("mods/m/mod.toml", 'api = "dcs"\nscripts = ["main.lua"]')
    rig.write("mods/m/main.lua", script)
    return rig.open(settings={"world.source": str(source)})


def test_a_recordings_unit_cannot_be_destroyed_and_leaves_without_dying(rig):
    text = recording(f"#0\n1,{at(0, 500, 0)},{PLANE},Pilot=A,Color=Blue\n#2\n-1\n#9\n2,{at(0, 0, 0)},{PLANE}\n")
    script = """
        local jet = Unit.getByName(hp.use("world").names()[1])
        world.addEventHandler({ onEvent = function(_, event) if event.id == 8 then env.info("dead") end end })
        jet:destroy()
        trigger.action.explosion(jet:getPoint(), 100)
        env.info(tostring(jet:isExist()))
        timer.scheduleFunction(function() env.info(tostring(jet:isExist()) .. " " .. jet:getPoint().y) end, nil, 4)
    """
    replay(rig, rig.write("flight.acmi", text), script).advance(5)
    assert [each.reason for each in rig.events("unit_destroyed")] == ["removed"]
    assert (rig.logs("m"), rig.failures()) == (["true", "false 500"], [])
    assert ["recording" in text for text in rig.warnings()].count(True) == 1


def test_a_recording_has_its_own_map(rig):
    script = """
        env.info(env.mission.theatre .. (" %.0f %.0f"):format(coord.LOtoLL({ x = 0, y = 0, z = 50000 })))
        env.info(tostring(Airbase.getByName("Batumi")))
    """
    replay(rig, corpus("acmi/dogfight.zip.acmi"), script)
    assert rig.logs("m") == ["Normandy 49 0", "nil"]


def test_recon_sorts_a_real_missions_units_into_layers(rig):
    settings = {"world.source": str(corpus("miz/kola.miz")), "recon.search_radius": 2e6, "dcs.scripts": False}
    host = rig.open([unit("Scout", "neutral", "helicopter", y=5000, player="P")], settings)
    recon = host.use("recon")
    for layer in recon.layers("P"):
        recon.toggle_layer("P", layer.name)
    assert recon.start("P")
    layers = {target.type: target.layer for target in recon.active_scan("P").targets}
    wanted = {
        "Vulcan": "air_defense",
        "M-113": "ground_vehicles",
        "A-10A": "aircraft",
        "USS_Arleigh_Burke_IIa": "ships",
    }
    assert wanted.items() <= layers.items()
    assert recon.active_scan("P").farps


def test_a_scripts_marks_and_menus_are_in_the_console(rig):
    script = """
        missionCommands.addCommandForGroup(6, "Mark", missionCommands.addSubMenuForGroup(6, "Tools"), function()
          trigger.action.markToCoalition(1, "Here", { x = 10, y = 0, z = 20 }, coalition.side.BLUE)
        end)
    """
    write_miz(rig.folder / "test.miz", script)
    console = Console(rig, (), {"world.source": "test.miz", "world.players": {"Ann": "Huey"}})
    assert "Tools" in [item["label"] for item in console.http("/api/menu?player=Ann")[1]["items"]]
    assert console.http("/api/click", {"player": "Ann", "path": ["Tools", "Mark"]}) == (200, {})

    async def look(connect):
        return await (await connect(side="blue", password="b-pass")).next("marks", lambda told: told["marks"])

    assert [mark["text"] for mark in console.talk(look)["marks"]] == ["Here"]
