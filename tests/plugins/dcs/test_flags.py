"""The host and the game both hold the flags, and must come to agree."""

import pytest

from hardpoint_plugins.bridge.transports import Lines
from hardpoint_plugins.link import orders as queue
from hardpoint_plugins.world import orders
from support import unit


def link(rig, server, allow="*"):
    world = rig.open(settings=server.settings | {"world.allow": {allow: "all"}}).use("world")
    rig.until(lambda: world.player("Pilot"))
    return world


def settle(rig, server):
    """Until the host has heard all that has happened so far."""
    server.spawn(name := f"Marker {len(rig.events('unit_spawned'))}")
    rig.until(lambda: rig.host.use("world").unit(name))


def count_up(world, times=1):
    for _ in range(times):
        world.set_flag("kills", world.flag("kills") + 1)


def changes(rig):
    return [event.value for event in rig.events("flag_changed")]


def test_only_the_flags_that_are_read_are_followed_and_in_each_round(rig, server):
    set_flags = "flags.go, flags.unread = {0}, 1".format
    server.run(set_flags(3))
    world = link(rig, server)
    rig.until(lambda: world.flag("go") == 3)
    server.run(set_flags(4))
    rig.until(lambda: world.flag("go") == 4)
    server.run("begin_loading() finish_loading() " + set_flags(4))
    rig.until(lambda: len(changes(rig)) == 3)
    assert [(e.flag, e.value) for e in rig.events("flag_changed")] == [("go", 3), ("go", 4), ("go", 4)]


@pytest.mark.parametrize("read_before", [True, False])
def test_a_flag_that_the_game_clears_as_soon_as_a_mod_has_set_it_is_cleared(rig, server, read_before):
    server.run("api.trigger.action.setUserFlag = function() was_set = true end")
    world = link(rig, server)
    if read_before:
        world.flag("go")
    settle(rig, server)
    world.set_flag("go")
    rig.until(lambda: server.run("return was_set") and world.flag("go") == 0)
    assert changes(rig) == [1, 0]


def test_a_count_is_not_set_back_by_the_games_echo_of_an_earlier_count(rig, server):
    world = link(rig, server)
    for _ in range(60):
        count_up(world)
        rig.idle(0.02)
    rig.until(lambda: server.run("return flags.kills") == 60)
    settle(rig, server)
    assert changes(rig) == list(range(1, 61))


def test_the_echo_does_not_undo_the_count_of_a_mod_that_may_not_set_the_games_flags(rig, server):
    count = (
        'local world = hp.use("world") hp.on("chat", function() world.set_flag("kills", world.flag("kills") + 1) end)'
    )
    rig.mod("allowed.lua", count)
    rig.mod("barred.lua", count)
    world = link(rig, server, allow="allowed")
    server.run('chat("Pilot", 2, "go")')
    rig.until(lambda: server.run("return flags.kills") == 1)
    settle(rig, server)
    assert changes(rig) == [1, 2]
    server.run("flags.kills = 7")
    rig.until(lambda: world.flag("kills") == 7)


def test_a_full_queue_still_carries_the_last_count(rig, server, monkeypatch):
    monkeypatch.setattr(queue, "MOST_QUEUED", 3)
    world = link(rig, server)
    count_up(world, 10)
    rig.until(lambda: server.run("return flags.kills") == 10)
    settle(rig, server)
    assert changes(rig) == list(range(1, 11))
    assert [deed["call"] for deed in server.run("return deeds")] == ["set_flag"] * 4


def test_many_flags_neither_crowd_out_other_orders_nor_wait_without_limit(rig, server, monkeypatch):
    monkeypatch.setattr(queue, "MOST_QUEUED", 3)
    world = link(rig, server)
    for name in "ABCDE":
        world.set_flag(name)
    world.spawn(unit("Tank", type="T-55"))
    rig.until(lambda: world.unit("Tank"))
    assert [world.flag(name) for name in "ABCDE"] == [1] * 5
    settle(rig, server)
    assert (sorted(server.run("return flags")), len(rig.events("order_failed"))) == (["A", "B", "C"], 2)
    assert changes(rig) == [1] * 5


def test_the_last_count_waits_for_a_link_that_stays_down(rig, server, monkeypatch):
    monkeypatch.setattr(queue, "PATIENCE_SECONDS", 0.1)
    world = link(rig, server)
    count_up(world)
    rig.until(lambda: server.run("return flags.kills") == 1)
    settle(rig, server)

    async def cut(listener, line):
        raise ConnectionResetError

    with monkeypatch.context() as patch:
        patch.setattr(Lines, "_reply", cut)
        count_up(world, 4)
        rig.until(lambda: len(rig.events("order_failed")) >= 3)
    rig.until(lambda: server.run("return flags.kills") == 5)
    settle(rig, server)
    assert (changes(rig), len(rig.events("order_failed"))) == ([1, 2, 3, 4, 5], 3)


def test_a_queue_that_is_put_back_knows_which_flags_it_is_setting():
    before, after = queue.OrderQueue(print), queue.OrderQueue(print)
    for value in (1, 2):
        before.add(orders.SetFlag("kills", value), "counter")
    after.put_back("night", before.tickets())
    first, last = after.due()
    after.answer(first.id)
    assert (after.is_setting("kills"), after.is_setting("other")) == (True, False)
    after.answer(last.id)
    assert not after.is_setting("kills")
