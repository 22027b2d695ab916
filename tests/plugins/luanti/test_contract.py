import pytest

from contract import STORIES, play


@pytest.mark.parametrize("story", STORIES.values(), ids=STORIES)
def test_the_real_server_gives_the_simulations_events(rig, server, story):
    simulated = play(rig.folder, story)
    assert len(simulated) >= 15
    assert play(rig.folder, story, server.settings) == simulated
