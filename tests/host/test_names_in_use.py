"""A built-in whose name is not reserved gives way, and a plugin's private service is kept from mods."""

import sys
from importlib import metadata
from types import SimpleNamespace

import pytest

from hardpoint import Event, hookimpl
from support import on_start


class Rang(Event, frozen=True):
    times: int


class Bells:
    events = (Rang,)

    @hookimpl
    def on_start(self, hp):
        hp.provide("bells", {"maker": lambda: "built in", "ring": lambda: hp.emit(Rang(1))})


class Tower:
    optional = ("bells",)

    @hookimpl
    def on_start(self, hp):
        def maker():
            bells = hp.use("bells", {"optional": True})
            return bells and bells.maker()

        hp.provide("tower", {"maker": maker})

    @hookimpl
    def on_rang(self, hp, event: Rang):
        hp.log(f"tower heard {event.times}")


class TheirBells:
    @hookimpl
    def on_start(self, hp):
        hp.provide("bells", {"maker": lambda: "theirs"})


@pytest.fixture
def installed(monkeypatch):
    """Two more built-in plugins, as a new release would bring. Tests add to the list."""
    monkeypatch.setitem(sys.modules, "hardpoint_plugins.new", SimpleNamespace(Bells=Bells, Tower=Tower))
    monkeypatch.setitem(sys.modules, "theirs", SimpleNamespace(Bells=TheirBells))
    more, real = (
        [("bells", "hardpoint_plugins.new:Bells"), ("tower", "hardpoint_plugins.new:Tower")],
        metadata.entry_points,
    )

    def entry_points(group):
        extra = [metadata.EntryPoint(*each, group) for each in more if group == "hardpoint"]
        return metadata.EntryPoints([*real(group=group), *extra])

    monkeypatch.setattr(metadata, "entry_points", entry_points)
    return more


PROVIDES = "hp.provide('bells', { maker = function() return 'theirs' end, own = function() return 1 end })"


@pytest.mark.parametrize("while_running", [False, True])
@pytest.mark.parametrize("id", ["journal", "http", "bells"])
def test_a_built_in_plugins_id_is_taken(rig, installed, while_running, id):
    if while_running:
        rig.open()
        rig.save(f"{id}.lua", PROVIDES)
    else:
        rig.mod(f"{id}.lua", PROVIDES)
        rig.open()
    assert f"the id '{id}' is taken" in rig.failure().message
    assert f"hardpoint state restore NEW_ID --from {id}" in rig.failure().message
    assert rig.host.use("bells").maker() == "built in"


def test_a_mod_keeps_the_name_of_a_new_service_even_for_a_mod_that_starts_before_it(rig, installed):
    rig.mod("a.lua", "hp.log(hp.use('bells').own())")
    rig.mod("b.lua", PROVIDES)
    host = rig.open()
    assert (rig.logs(), rig.failures()) == (["1"], [])
    assert (host.use("bells").maker(), host.use("tower").maker()) == ("theirs", "built in")


def test_a_failed_start_leaves_the_name_with_the_built_in(rig, installed):
    rig.mod("a.lua", f"hp.use('bells'); {PROVIDES}; error('no')")
    assert rig.open().use("bells").maker() == "built in"
    assert (rig.status(), "tried again" in rig.failure().message) == ({"a": "failed"}, False)


@pytest.mark.parametrize(("id", "position", "for_built_ins"), [("bells", 0, None), ("bells", 2, None), ("a", 0, "built in"), ("z", 0, "built in")])  # fmt: skip
def test_a_plugin_keeps_its_id_and_its_service(rig, installed, id, position, for_built_ins):
    installed.insert(position, (id, "theirs:Bells"))
    host = rig.open()
    assert (host.use("bells").maker(), host.use("tower").maker(), rig.failures()) == ("theirs", for_built_ins, [])


@pytest.mark.parametrize("id", ["a", "z"])
def test_a_plugin_keeps_its_event(rig, installed, id):
    class Rang(Event, frozen=True):
        who: str

    class Phone:
        events = (Rang,)

        def __init__(self, hp):
            hp.provide("phone", {"ring": lambda: hp.emit("rang", {"who": "me"})})

    rig.mod("m.py", "@hookimpl\ndef on_rang(hp, event):\n    hp.log(event.who)")
    host = rig.open(plugins={id: Phone})
    host.use("phone").ring()
    host.use("bells").ring()
    assert (rig.logs(), rig.failures()) == (["me", "tower heard 1"], [])


def test_released_names_stay_protected(rig):
    class UnitSpawned(Event, frozen=True):
        pass

    rig.mod("m.lua", "hp.provide('world', {})")
    rig.open(plugins={"zz": type("Late", (), {"events": (UnitSpawned,)})})
    event, service = rig.failures()
    assert "already declared by world" in event.message
    assert "already provided by world" in service.message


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
