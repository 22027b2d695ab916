"""A built-in's names are taken, and a plugin's private service is kept from mods."""

import pytest

from hardpoint import Event
from support import on_start


@pytest.mark.parametrize("while_running", [False, True])
@pytest.mark.parametrize("id", ["journal", "http", "world"])
def test_a_mod_with_a_built_in_plugins_id_is_told_how_to_keep_its_state(rig, while_running, id):
    if while_running:
        rig.open()
        rig.save(f"{id}.lua", "hp.log('ran')")
    else:
        rig.mod(f"{id}.lua", "hp.log('ran')")
        rig.open()
    assert f"the id '{id}' is taken" in rig.failure().message
    assert f"hardpoint state restore NEW_ID --from {id}" in rig.failure().message


def test_a_plugin_with_a_built_in_plugins_id_is_off(rig):
    class Theirs:
        def __init__(self, hp):
            hp.log("ran")

    host = rig.open(plugins={"weapons": Theirs})
    assert "the id 'weapons' is taken by a built-in plugin" in rig.failure().message
    assert (rig.logs(), host.use("weapons").in_flight()) == ([], ())


@pytest.mark.parametrize("id", ["aa", "zz"])
def test_built_in_services_and_events_are_taken(rig, id):
    class UnitHit(Event, frozen=True):
        pass

    rig.mod("m.lua", "hp.provide('weapons', {})")
    rig.open(plugins={id: type("Theirs", (), {"events": (UnitHit,)})})
    event, service = rig.failures()
    assert (event.mod, "already declared by world; rename it" in event.message) == (id, True)
    assert "already provided by weapons; choose another name" in service.message


@pytest.mark.parametrize(
    ("file", "manifest", "source"),
    [
        ("main.lua", "", "hp.use('_dcs_scripts')"),
        ("main.lua", "", "hp.use('_dcs_scripts', { optional = true })"),
        ("main.py", "", on_start("hp.use('_dcs_scripts')")),
        ("main.lua", 'api = "dcs"', "hp.use('_dcs_scripts')"),
        ("main.lua", 'api = "dcs"', "_G.hp.use('_dcs_scripts')"),
    ],
)
def test_a_plugins_private_service_is_refused_to_mods(rig, file, manifest, source):
    rig.write("mods/m/mod.toml", manifest)
    rig.mod(f"m/{file}", source)
    rig.open()
    assert "is private to the plugin dcs" in rig.failure().message
    assert rig.failure().line


def test_mods_may_share_a_service_of_their_own_that_starts_with_an_underscore(rig):
    rig.mod("a.lua", "hp.provide('_ours', { f = function() return 'yes' end })")
    rig.mod("b.lua", "hp.log(hp.use('_ours').f())")
    rig.open()
    assert rig.logs() == ["yes"]


def test_a_start_that_missed_a_service_is_tried_again_whatever_its_error_says(rig):
    rig.mod(
        "a.lua", "if not (pcall(hp.use, 'late') or pcall(hp.use, 'later')) then error('no luck') end; hp.log('started')"
    )
    rig.open()
    assert "when the service 'late' or 'later' appears" in rig.failure().message
    rig.save("b.lua", "hp.provide('late', {})")
    assert rig.logs() == ["started"]
