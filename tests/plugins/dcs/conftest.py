import pytest

from dcs_server import DcsServer


@pytest.fixture
def server(tmp_path):
    """The stand-in game, running a mission with one blue player."""
    server = DcsServer(tmp_path)
    server.start()
    server.call("finish_loading")
    server.spawn("Hawk", y=600, side=2, category=1, type="OH-58D", player="Pilot")
    yield server
    server.stop()
