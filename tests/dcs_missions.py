"""Writes small `.miz` files, with triggers in the form that the mission editor compiles them to."""

import textwrap
import zipfile

FORCES = """
  theatre = "Caucasus", start_time = 28800, coalitions = { red = { 0 }, blue = { 2 } },
  triggers = { zones = { { name = "Gate", zoneId = 4, x = 0, y = 500, radius = 50 } } },
  coalition = {
    red = { country = { { id = 0, vehicle = { group = {
      { name = "Column", groupId = 1,
        route = { points = { { x = 0, y = 0, speed = 10 }, { x = 0, y = 1000, speed = 10, task = {
          id = "WrappedAction",
          params = { action = { id = "Script", params = { command = "env.info('at ' .. (...):getName())" } } } } } } },
        units = { { name = "Tank", unitId = 1, type = "T-90", x = 0, y = 0 } } },
      { name = "Radar", groupId = 2, units = { { name = "EWR", unitId = 2, type = "1L13 EWR", x = 3000, y = 0 } } },
      { name = "Reserve", groupId = 3, lateActivation = true,
        units = { { name = "Late", unitId = 3, type = "BTR-80", x = 50, y = 0 } } } } } } } },
    blue = { country = { { id = 2,
      vehicle = { group = {
        { name = "Eyes", groupId = 4, units = { { name = "JTAC", unitId = 4, type = "Hummer", x = 900, y = 0 } } } } },
      plane = { group = {
        { name = "Jets", groupId = 5,
          units = { { name = "Jet", unitId = 5, type = "A-10C", x = -6000, y = 0, alt = 2000 } } } } },
      helicopter = { group = {
        { name = "Hueys", groupId = 6,
          units = { { name = "Huey", unitId = 6, type = "UH-1H", skill = "Client", x = 0, y = 9000, alt = 0 } } } } },
    } } } },
"""
FIRING = {
    "once": "if {test} then {act}; mission.trig.func[{n}]=nil; end;",
    "continuous": "if {test} then {act} end",
    "edge": "if {test} then if not mission.trig.flag[{n}] then {act}; mission.trig.flag[{n}] = true; end; "
    "else mission.trig.flag[{n}] = false; end;",
}


def write_miz(path, script, triggers=(), forces=FORCES, name="script.lua"):
    """`script` is loaded at the start, as the file `name`. Each trigger is (kind or event, condition, action)."""
    conditions, actions, polled = "", "[1] = [[a_do_script_file(getValueResourceByKey('ResKey_1'));]],", ""
    events = ""
    for index, (kind, condition, action) in enumerate(triggers):
        n = 3 + 2 * index  # the editor leaves gaps
        calls = {"test": f"mission.trig.conditions[{n}]()", "act": f"mission.trig.actions[{n}]()"}
        conditions += f"[{n}] = [=[return({condition})]=],"
        actions += f"[{n}] = [=[{action}]=],"
        firing = f"[{n}] = [=[{FIRING.get(kind, FIRING['continuous']).format(n=n, **calls)}]=],"
        if kind in FIRING:
            polled += firing
        else:
            events += f"['{kind}'] = {{ {firing} }},"
    trig = f"conditions = {{ {conditions} }}, actions = {{ {actions} }}, func = {{ {polled} }}, flag = {{}}"
    start = f"funcStartup = {{ 'mission.trig.actions[1]()' }}, events = {{ {events} }}"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mission", f"mission = {{ {forces} trig = {{ {trig}, {start} }} }}")
        archive.writestr("l10n/DEFAULT/dictionary", "dictionary = { DictKey_1 = 'Through the gate' }")
        archive.writestr("l10n/DEFAULT/mapResource", f"mapResource = {{ ResKey_1 = '{name}' }}")
        archive.writestr(f"l10n/DEFAULT/{name}", textwrap.dedent(script).strip("\n"))


def play(rig, script, triggers=(), settings=(), forces=FORCES, **options):
    write_miz(rig.folder / "test.miz", script, triggers, forces)
    return rig.open(settings={"world.source": "test.miz", **dict(settings)}, **options)


def dcs_mod(rig, script, name="other"):
    rig.write(f"mods/{name}/mod.toml", 'api = "dcs"\nscripts = ["main.lua"]')
    rig.write(f"mods/{name}/main.lua", script)


def said(rig):
    assert not rig.failures(), rig.failures()
    return rig.logs("dcs_mission")
