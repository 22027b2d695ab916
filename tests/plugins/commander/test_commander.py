import pytest

from peers import seen_by, simulate


def changes(rig, peer):
    return [(each.data.previous, each.data.commander) for each in seen_by(rig, peer, "commander_changed")]


def test_a_lone_host_is_peer_one_and_its_own_commander(rig):
    host = rig.open()
    commander = host.use("commander")
    assert (commander.current(), commander.me(), commander.is_me(), host.use("net").peers()) == (1, 1, True, (1,))


@pytest.mark.parametrize("window", [10, 3])
def test_a_crashed_commander_is_replaced_within_the_window_and_a_second(rig, window):
    with simulate(rig, 1, 2, (9, 0, 30), settings=[f"commander.window={window}"], delay=0.1) as simulation:
        simulation.run_until(60)
        assert changes(rig, 1) == changes(rig, 2) == [(None, 9), (9, 2)]
    assert 30 + window - 1 <= seen_by(rig, 1, "commander_changed")[1].t <= 30 + window + 1


def test_a_commander_that_leaves_cleanly_is_replaced_at_once(rig):
    with simulate(rig, 1, (9, 0, 30, True)) as simulation:
        simulation.run_until(30.1)
        assert changes(rig, 1) == [(None, 9), (9, 1)]
    assert [each.data.reason for each in seen_by(rig, 1, "peer_left")] == ["left"]


def test_the_commander_block_runs_on_one_peer_and_a_newcomer_listens_first(rig):
    rig.mod("a.lua", 'hp.use("commander").every(0.5, function() hp.log("mine") end)')
    with simulate(rig, 5, (2, 10), (7, 20)) as simulation:
        simulation.run_until(30)
    times = {peer: [each.t for each in seen_by(rig, peer, "log")] for peer in (2, 5, 7)}
    assert times[2] == []
    assert (times[5][-1], times[7][0]) == (20, 21.5)


def test_the_commander_block_goes_with_its_mod(rig):
    rig.mod("a.lua", 'hp.use("commander").every(1, function() hp.log("old") end)')
    host = rig.open()
    host.advance(1)
    rig.save("a.lua", 'local h; h = hp.use("commander").every(1, function() hp.log("new"); h.cancel() end)')
    host.advance(5)
    assert rig.logs() == ["old", "new"]


def test_announce_shows_the_change_to_players(rig):
    with simulate(rig, 1, 3, settings=["commander.announce=true"]) as simulation:
        simulation.run_until(5)
    assert [each.data.text for each in seen_by(rig, 1, "message")] == ["Peer 3 is now the commander."]
