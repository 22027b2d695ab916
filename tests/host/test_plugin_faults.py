"""A plugin's code that raises in the middle of the host's own work is that plugin's failure, and no more."""

import pytest


def boom(*_):
    raise ValueError("boom")


class Faulty:
    def __init__(self, hp):
        gone = hp.holdings("things", dropped=boom)
        changing = hp.holdings("others", changed=lambda key, old, new: new or boom())
        hp.provide("faulty", {
            "defer": lambda: (hp.defer(boom), hp.defer(lambda: hp.log("next")))[0],
            "undo": lambda: (hp.if_start_fails(lambda: hp.report("next")), hp.if_start_fails(boom))[0],
            "dropped": lambda: gone.put(hp.random(), 1),
            "changed": lambda: changing.put(hp.random(), 1),
        })  # fmt: skip


def version(name, start=""):
    return f"hp.every(1, function() hp.log('{name}') end); {start}"


@pytest.mark.parametrize("call", ["defer", "dropped", "changed"])
def test_one_version_runs_after_a_reload(rig, call):
    rig.mod("m.lua", version("old", "" if call == "defer" else f"hp.use('faulty').{call}()"))
    host = rig.open(plugins={"faulty": Faulty})
    rig.save("m.lua", version("new", f"hp.use('faulty').{call}()"))
    host.advance(1)
    assert (rig.logs("m"), rig.failure().mod) == (["new"], "faulty")
    assert rig.logs("faulty") == (["next"] if call == "defer" else [])


@pytest.mark.parametrize("call", ["undo", "dropped", "changed"])
def test_the_old_version_runs_on_after_a_failed_one(rig, call):
    rig.mod("m.lua", version("old"))
    host = rig.open(plugins={"faulty": Faulty})
    rig.save("m.lua", version("new", f"hp.use('faulty').{call}(); error('no')"))
    host.advance(1)
    assert rig.logs() == ["old"]
    assert [each.mod for each in rig.failures()] == ["faulty"] * (2 if call == "undo" else 1) + ["m"]


def test_mods_still_hear_an_event_that_a_plugins_listener_fails_on(rig):
    class Listens:
        def __init__(self, hp):
            hp.admin.listen(boom)

    rig.mod("m.lua", "hp.on('m.x', function() hp.log('heard') end); hp.after(1, function() hp.emit('m.x') end)")
    rig.open(plugins={"listens": Listens}).advance(1)
    assert (rig.logs(), rig.failure().mod) == (["heard"], "listens")
