import pytest

from editor import MicrosoftsClient


@pytest.fixture
def editor(tmp_path_factory):
    editor = MicrosoftsClient(tmp_path_factory.mktemp("elsewhere"))
    yield editor
    editor.close()


@pytest.fixture
def record(rig):
    """Plays the mission, and gives its journal."""

    def record(seconds, during=lambda: None, **settings):
        with rig.open(settings={"journal.file": "night.journal", **settings}) as host:
            host.advance(seconds / 2)
            during()
            host.advance(seconds / 2)
        return rig.folder / "night.journal"

    return record
