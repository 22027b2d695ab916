import pytest

from hardpoint import Host
from support import on_start

OWNERS = {
    "a.lua": 'hp.system("move", function(all) hp.log(#all) end, { diagnostics = function(all) return all end })',
    "a.py": on_start('hp.system("move", lambda all, dt: hp.log(len(all)), {"diagnostics": list})'),
}
GUESTS = {
    "b.py": on_start(
        's = hp.find_system("a.move")\nfor c in ({"n": 1}, {"n": 1.0}, "x", "y"): s.add(c)\ns.remove("y")'
    ),
    "b.lua": 'local s = hp.find_system("a.move"); s.add({n = 1}); s.add({n = 1}); s.add("x"); s.add("y"); s.remove("y")',
}


def test_a_frame_runs_timers_then_each_point_in_turn(rig):
    rig.mod(
        "a.lua",
        """
        for _, point in ipairs({ "post_frame", "frame", "fixed_frame" }) do
          hp.system(point, function(_, dt) hp.log(point .. " " .. dt) end, { point = point })
        end
        hp.every(0.05, function() hp.log("timer") end)
    """,
    )
    rig.open().step(0.12)
    assert rig.logs() == [*["timer", "fixed_frame 0.05"] * 2, "frame 0.12", "post_frame 0.12"]


def test_before_and_after_order_systems_across_mods(rig):
    rig.mod("a.lua", 'hp.system("s", print, { after = "c.s" })')
    rig.mod("b.py", on_start('hp.system("s", print)'))
    rig.mod("c.lua", 'hp.system("s", print, { before = { "b.s", "absent.s" } })')
    assert [system.name for system in rig.open().systems()] == ["c.s", "a.s", "b.s"]
    assert rig.warnings() == []


def test_a_cycle_shows_its_chain(rig):
    rig.mod("a.lua", 'hp.system("x", print, { before = "y" })\nhp.system("y", print, { before = "x" })')
    rig.open()
    assert "a.lua:2: systems cannot run in a cycle: a.x -> a.y -> a.x" in rig.failure().message


def test_a_system_with_no_constraints_can_close_a_cycle_of_other_mods(rig):
    rig.mod("a.lua", 'hp.system("x", print, { after = "c.z" })')
    rig.mod("b.lua", 'hp.system("y", print, { after = "a.x", before = "c.z" })')
    rig.mod("c.lua", 'hp.system("z", print)')
    host = rig.open()
    assert "c.lua:1: systems cannot run in a cycle: a.x -> b.y -> c.z -> a.x" in rig.failure().message
    rig.save("b.lua", 'hp.system("y", print, { after = "a.x" })')
    host.reload("c")
    assert [system.name for system in host.systems()] == ["c.z", "a.x", "b.y"]


def test_reversing_an_order_in_a_reload_is_no_cycle(rig):
    rig.mod("a.lua", 'hp.system("x", print, { before = "y" }); hp.system("y", print)')
    host = rig.open()
    rig.save("a.lua", 'hp.system("y", print, { before = "x" }); hp.system("x", print)')
    assert [system.name for system in host.systems()] == ["a.y", "a.x"]


def test_a_misspelt_constraint_warns(rig):
    rig.mod("a.lua", 'hp.system("move", print); hp.system("aim", print, { after = "mvoe" })')
    rig.open().systems()
    assert "Did you mean 'a.move'?" in rig.warnings()[0]


def test_a_period_gathers_dt(rig):
    rig.mod("a.py", on_start('hp.system("s", lambda _, dt: hp.log((hp.now(), dt)), {"every": 0.5})'))
    rig.open().advance(1)
    assert rig.logs() == ["(0.5, 0.5)", "(1.0, 0.5)"]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        (
            "a.lua",
            """
            local s
            s = hp.system("s", function(all) for _, c in ipairs(all) do hp.log(c); s.remove("a"); s.remove("z") end end)
            s.add("a"); s.add("b"); s.add("a"); s.add("c")
        """,
        ),
        (
            "a.py",
            on_start("""
            def update(all, dt):
                for c in all:
                    hp.log(c); s.remove("a"); s.remove("z")
            s = hp.system("s", update)
            for c in "abac": s.add(c)
        """),
        ),
    ],
)
def test_adding_twice_and_removing_mid_update_are_harmless(rig, name, source):
    rig.mod(name, source)
    rig.open().advance(0.1)
    assert "".join(rig.logs()) == "abcbc"


@pytest.mark.parametrize(("owner", "guest"), [("a.lua", "b.py"), ("a.py", "b.lua")])
def test_a_guests_components_outlive_a_reload_and_go_with_the_guest(rig, owner, guest):
    rig.mod(owner, OWNERS[owner])
    path = rig.mod(guest, GUESTS[guest])
    host = rig.open()
    host.reload("a")
    host.step(0.05)
    assert host.systems()[0].diagnostics == [{"n": 1}, "x"]
    path.unlink()
    host.reload()
    host.step(0.05)
    assert rig.logs() == ["2", "0"]


def test_a_cancelled_system_stops_and_a_new_host_has_none(rig, tmp_path_factory):
    rig.mod("a.lua", 'local s; s = hp.system("s", function() hp.log("ran"); s.cancel() end)')
    host = rig.open()
    other = tmp_path_factory.mktemp("other")
    (other / "mission.toml").touch()
    with Host.open(other, watch=False) as second:
        assert (len(host.systems()), second.systems()) == (1, ())
    host.advance(1)
    assert (rig.logs(), host.systems()) == (["ran"], ())


@pytest.mark.parametrize(
    ("name", "source"),
    [("a.lua", 'hp.system("s", print).add("own")'), ("a.py", on_start('hp.system("s", print).add("own")'))],
)
def test_a_guest_that_goes_leaves_what_others_added_too(rig, name, source):
    rig.mod(name, source)
    guests = [rig.mod(f"{id}.lua", 'local s = hp.find_system("a.s"); s.add("own"); s.add("shared")') for id in "bc"]
    host, counts = rig.open(), []
    for guest in guests:
        guest.unlink()
        host.reload()
        counts.append(host.systems()[0].components)
    assert counts == [2, 1]
