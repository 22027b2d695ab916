import json

import pytest
from click.testing import CliRunner

from hardpoint.cli.group import main


@pytest.fixture
def check(rig, monkeypatch):
    monkeypatch.chdir(rig.folder)
    return lambda *args: CliRunner().invoke(main, ["check", *map(str, args)], catch_exceptions=False)


@pytest.fixture
def expect(check):
    """Asserts that these are all the problems, each as its place and a part of its message."""

    def expect(*wanted, args=(".",), status=1):
        result = check(*args, "--json")
        found = json.loads(result.stdout)["problems"]
        places = [each["file"].replace("\\", "/") + (f":{each['line']}" if each["line"] else "") for each in found]
        assert places == [place for place, _ in wanted], result.stdout
        for problem, (_, text) in zip(found, wanted, strict=True):
            assert text in problem["message"]
        assert result.exit_code == status
        return found

    return expect
