import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from hardpoint.cli.group import main
from mod_sources import ModServer, files_under


@pytest.fixture
def server(tmp_path_factory, monkeypatch):
    with ModServer(tmp_path_factory.mktemp("server")) as server:
        monkeypatch.setenv("SSL_CERT_FILE", str(server.certificate))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


class Admin:
    """Runs commands in the rig's mission. If the rig has a host, that runs meanwhile."""

    def __init__(self, rig):
        self.rig = rig

    def command(self, *args):
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(CliRunner().invoke, main, list(map(str, args)), catch_exceptions=False)
            if self.rig.host:
                self.rig.until(running.done)
            return running.result()

    def does(self, *args):
        result = self.command("mods", *args)
        assert result.exit_code == 0, result.output
        return result.stdout

    def is_refused(self, *args):
        """Gives all that was printed, and checks that nothing has changed."""
        before = self.files()
        result = self.command("mods", *args)
        assert (result.exit_code, result.stderr.count("error: ")) == (2, 1), result.output
        assert self.files() == before
        return result.output

    def files(self):
        mods = {f"mods/{name}": content for name, content in files_under(self.rig.mods).items()}
        return mods | {each.name: each.read_bytes() for each in self.rig.folder.glob("*mods.lock*")}

    def lock(self):
        return tomllib.loads((self.rig.folder / "mods.lock").read_text("utf-8"))["mods"]

    def versions(self):
        on_disk = {
            each.name: tomllib.loads((each / "mod.toml").read_text())["version"] for each in self.rig.mods.iterdir()
        }
        assert on_disk == {id: entry["version"] for id, entry in self.lock().items()}
        return on_disk


@pytest.fixture
def admin(rig, monkeypatch):
    monkeypatch.chdir(rig.folder)
    return Admin(rig)
