"""The admin's switches outlast a restart."""


def switch(rig, mod, on):
    rig.host._entrance.call(rig.host._admin.set_enabled, mod, on)


def restart(rig, **options):
    rig.host.close()
    rig.open(**options)
    return rig.status()


def test_a_disabled_mod_stays_off_and_the_start_says_so(rig):
    rig.mod("a.lua", "")
    rig.open()
    switch(rig, "a", False)
    assert restart(rig) == {"a": "disabled"}
    assert rig.logs() == ["a is still switched off. `hardpoint ctl enable a` starts it."]
    assert restart(rig, persist=False) == {"a": "running"}


def test_a_switch_ends_once_the_mission_agrees_with_it(rig):
    rig.mod("a.lua", "")
    rig.write("mission.toml", "[mission]\ndisabled = ['a']")
    rig.open()
    switch(rig, "a", True)
    assert restart(rig) == {"a": "running"}
    rig.write("mission.toml", "#")
    restart(rig)
    rig.write("mission.toml", "[mission]\ndisabled = ['a']")
    assert restart(rig) == {"a": "disabled"}


def test_a_damaged_file_is_named_and_the_mission_runs(rig):
    rig.mod("a.lua", "")
    rig.write(".hardpoint/switches.json", "{")
    rig.open()
    assert (rig.status(), "switches.json cannot be read" in rig.warnings()[0]) == ({"a": "running"}, True)
