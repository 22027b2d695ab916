import pytest

from hardpoint import MissionError
from support import on_start


def mod(rig, id, manifest="", source="hp.log(hp.id)"):
    rig.write(f"mods/{id}/mod.toml", manifest)
    rig.mod(f"{id}/main.lua", source)


def test_a_mod_waits_for_a_failed_requirement_and_starts_when_it_is_mended(rig):
    mod(rig, "a", source="error('no')")
    mod(rig, "b", 'requires = { a = "*" }')
    mod(rig, "c")
    rig.open()
    assert rig.status() == {"a": "failed", "b": "waiting", "c": "running"}
    assert rig.failure().mod == "a"
    assert rig.warnings() == ["b is waiting: it needs a, which is not running."]
    rig.save("a/main.lua", "hp.log(hp.id)")
    assert rig.logs() == ["c", "a", "b"]


def test_an_optional_dependency_loads_first(rig):
    mod(rig, "a", 'optional = { z = "*" }')
    mod(rig, "z")
    rig.open()
    assert rig.logs() == ["z", "a"]


def test_an_absent_optional_dependency_is_no_obstacle(rig):
    mod(rig, "a", 'optional = { z = "*" }\nrequires = { world = "*" }')
    rig.open()
    assert (rig.logs(), rig.failures(), rig.warnings()) == (["a"], [], [])


def test_a_cycle_fails_only_its_members(rig):
    mod(rig, "x", 'requires = { y = "*" }')
    mod(rig, "y", 'requires = { x = "*" }')
    mod(rig, "z")
    rig.open()
    messages = {failure.mod: failure.message for failure in rig.failures()}
    assert "x -> y -> x" in messages["x"]
    assert "y -> x -> y" in messages["y"]
    assert (len(messages), rig.logs()) == (2, ["z"])


def test_an_optional_link_gives_way_in_a_cycle(rig):
    mod(rig, "x", 'requires = { y = "*" }')
    mod(rig, "y", 'optional = { x = "*" }')
    rig.open()
    assert rig.logs() == ["y", "x"]


def test_a_wrong_version_says_what_is_needed_and_what_is_there(rig):
    mod(rig, "markers", 'version = "1.4"')
    mod(rig, "scout", 'requires = { markers = ">=2.0" }')
    rig.open()
    assert "it needs markers >=2.0, and 1.4 is installed" in rig.failure().message


def test_a_reload_that_breaks_a_requirement_waits_for_the_dependant(rig):
    mod(rig, "a", 'version = "1.0"')
    mod(rig, "b", 'requires = { a = "<2" }')
    host = rig.open()
    rig.save("a/mod.toml", 'version = "2.0"')
    assert "would break b" in rig.failure().message
    assert [each.version for each in host.mods()] == ["1.0", "0"]
    rig.save("b/mod.toml", 'requires = { a = ">=2" }')
    assert [event.mod for event in rig.events("mod_reloaded")] == ["a", "b"]


def test_dependants_stop_and_come_back_with_a_mod_that_hit_a_limit(rig):
    mod(rig, "a", source="hp.after(1, function() while true do end end)")
    mod(rig, "b", 'requires = { a = "*" }')
    rig.open().advance(1)
    assert rig.status() == {"a": "stopped", "b": "waiting"}
    rig.save("a/main.lua", "")
    assert rig.status() == {"a": "running", "b": "running"}


def test_a_start_that_missed_a_service_is_tried_again_when_it_appears(rig):
    rig.mod("a.lua", 'hp.log(hp.use("late").get())')
    rig.open()
    assert "no running mod provides the service 'late'" in rig.failure().message
    rig.save("z.py", on_start('hp.provide("late", {"get": lambda: 7})'))
    assert rig.logs() == ["7"]


def test_a_service_from_later_in_the_order_is_no_failure(rig):
    rig.mod("a.lua", 'hp.log(hp.use("late").get())')
    rig.mod("z.lua", 'hp.provide("late", { get = function() return 7 end })')
    rig.open()
    assert (rig.logs(), rig.failures()) == (["7"], [])


def test_names_fold_to_ids_and_clashes_are_named(rig):
    rig.mod("My Mod.lua", "hp.log(hp.id)")
    rig.mod("my-mod.py", "")
    rig.mod("world.lua", "")
    rig.open()
    assert rig.logs() == ["my_mod"]
    clash, reserved = rig.failures()
    assert "my-mod.py: has the id 'my_mod', and so has" in clash.message
    assert "the id 'world' is taken by a plugin" in reserved.message


def test_a_taken_id_is_named_though_the_mod_has_settings(rig):
    rig.mod("weapons.lua", "hp.log(hp.settings.greeting)")
    with pytest.raises(MissionError, match=r"weapons\.lua: the id 'weapons' is taken by a plugin"):
        rig.open(settings={"weapons.greeting": "hi"})


def test_a_dependants_bad_save_beside_a_version_bump_leaves_it_running(rig):
    mod(rig, "a", 'version = "1.0"')
    mod(rig, "b", 'requires = { a = "<2" }')
    host = rig.open()
    mod(rig, "a", 'version = "2.0"')
    mod(rig, "b", 'requires = { a = ">=2" }', "error('no')")
    host.reload()
    assert rig.status() == {"a": "running", "b": "running"}
    assert "the old version of b runs on" in rig.warnings()[0]


def test_a_stop_handler_runs_once_when_two_requirements_fail_together(rig):
    for id in "ab":
        mod(rig, id, source="hp.after(1, function() while true do end end)")
    mod(rig, "c", 'requires = { a = "*", b = "*" }', 'hp.on("stop", function() hp.log("stop") end)')
    rig.open().advance(1)
    assert rig.logs() == ["stop"]


def test_a_mod_called_main_does_not_swallow_the_mods_folder(rig):
    for id in ("main", "other"):
        rig.mod(f"{id}.lua", "hp.log(hp.id)")
    rig.open()
    assert rig.logs() == ["main", "other"]


def test_a_built_in_plugin_has_hardpoints_version(rig, monkeypatch):
    monkeypatch.setattr("importlib.metadata.Distribution.version", "0.2.0")
    mod(rig, "a", 'requires = { world = ">=0.1" }')
    mod(rig, "pinned", 'requires = { world = "0.1.0" }')
    rig.open()
    assert (rig.logs(), rig.status()) == (["a"], {"a": "running", "pinned": "waiting"})
