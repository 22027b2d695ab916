import sys

import pytest

import hardpoint
from hardpoint import Event, HardpointError, Host, Record, hookimpl
from support import ROOT, on_start, point, unit


class Scored(Event, frozen=True):
    who: str
    points: tuple[int, ...]


class ScoreSettings(Record, frozen=True):
    worth: int = 1


class Score:
    requires = ("world",)
    events = (Scored,)

    def __init__(self, hp):
        self.hp = hp
        self.on_settings()

    @hookimpl
    def on_settings(self):
        self.settings = self.hp.settings_as(ScoreSettings)

    @hookimpl
    def on_unit_destroyed(self, hp, event):
        hp.emit("scored", {"who": event.unit, "points": [self.settings.worth]})


def test_a_plugin_declares_events_for_both_languages_and_follows_its_settings(rig):
    rig.mod("a.lua", 'hp.on("scored", function(e) print(e.who, e.points[1]) end)')
    rig.mod("b.py", "@hookimpl\ndef on_scored(hp, event): hp.log(event.points)")
    host = rig.open([unit("T"), unit("U"), unit("V")], plugins={"score": Score})
    for name, worth in zip("TUV", (1, 5, "'x'"), strict=True):
        rig.write("mission.toml", f"[score]\nworth = {worth}")
        host.reload()
        host.use("world").destroy(name)
    assert rig.logs() == ["T\t1", "(1,)", "U\t5", "(5,)", "V\t5", "(5,)"]
    assert "score.worth must be a whole number" in rig.failure().message


def test_an_installed_plugin_is_found_by_its_entry_point(rig, monkeypatch):
    rig.write(
        "site/greeter.py",
        "from hardpoint import hookimpl\nclass P:\n @hookimpl\n def on_start(self, hp): hp.log(hp.id)",
    )
    rig.write("site/greeter-2.0.dist-info/METADATA", "Name: greeter\nVersion: 2.0")
    rig.write("site/greeter-2.0.dist-info/entry_points.txt", "[hardpoint]\ngreet = greeter:P\nbroken = nowhere:P")
    rig.write("mods/m/mod.toml", 'requires = { greet = ">=2" }')
    rig.mod("m/main.lua", "hp.log(hp.id)")
    monkeypatch.syspath_prepend(rig.folder / "site")
    rig.open()
    del sys.modules["greeter"]
    assert rig.logs() == ["greet", "m"]
    assert rig.failure().mod == "broken"


def test_a_mod_shadows_a_plugin_whose_id_is_not_reserved(rig):
    rig.mod("score.lua", "hp.log('the mod')")
    rig.open(plugins={"score": Score})
    assert (rig.logs(), rig.failures()) == (["the mod"], [])


def test_two_hosts_share_nothing(rig):
    rig.mod("a.py", "COUNT = []\n" + on_start("COUNT.append(1)\nhp.state.update(n=len(COUNT), r=hp.random())"))
    rig.mod("b.lua", "count = (count or 0) + 1; hp.state.n = count; hp.state.r = math.random()")
    first = rig.open([unit("T")])
    with Host.open(rig.folder, settings={"world.units": [unit("T")]}, watch=False) as second:
        assert [first.state(id) for id in "ab"] == [second.state(id) for id in "ab"]
        first.use("designations").publish("d", 1688, point(0, 0, 0))
        first.use("world").destroy("T")
        first.advance(1)
        assert (second.use("designations").all(), len(second.use("world").units()), second.now()) == ((), 1, 0)
    first.reload("a")
    assert rig.failures() == []


def test_a_game_can_hear_events_and_stop_listening(rig):
    host, heard = rig.open([unit("T"), unit("U")]), []
    handles = [
        host.on("unit_destroyed", lambda event: heard.append(event.unit)),
        host.listen(lambda e: heard.append(e.event)),
    ]
    host.use("world").destroy("T")
    for handle in handles:
        handle.cancel()
    host.use("world").destroy("U")
    assert heard == ["unit_destroyed", "T"]


def test_misuse_of_the_library_is_a_clear_error():
    with Host.open(ROOT / "examples/convoy", watch=False) as host, pytest.raises(HardpointError, match="from 0 up"):
        host.step(float("nan"))
    with pytest.raises(HardpointError, match="closed"):
        host.step(1)


def test_every_public_name_can_be_imported():
    assert [getattr(hardpoint, name) is not None for name in hardpoint.__all__] == [True] * len(hardpoint.__all__)


def test_a_function_that_makes_a_plugin_serves_as_its_class(rig):
    class Greeter:
        def __init__(self, hp, word):
            hp.log(word)

    rig.open(plugins={"greeter": lambda hp: Greeter(hp, "hello")})
    assert (rig.logs(), rig.failures()) == (["hello"], [])
