"""Rules about the project's own shape that no linter checks."""

import re
from unittest import mock

from hardpoint_plugins.console.worker import routes
from support import ROOT


def served():
    for route in routes.make_app(mock.Mock()).router.routes():
        info = route.resource.get_info()
        path = info.get("path") or info["formatter"]
        actions = re.search(r"<action>(.*?)\)", info["pattern"].pattern)[1].split("|") if "{action}" in path else [""]
        if route.method != "HEAD" and not path.startswith("/page/"):
            yield from (f"{route.method} {path.replace('{action}', action)}" for action in actions)


def test_every_route_is_in_the_docs():
    page = (ROOT / "docs/console-api.md").read_text(encoding="utf-8")
    assert [route for route in served() if route.rpartition("/")[2] + "`" not in re.sub(r"\?\S*`", "`", page)] == []


def test_a_plugin_imports_only_the_faces_of_others():
    for file in (plugins := ROOT / "plugins/hardpoint_plugins").rglob("*.py"):
        reached_into = re.findall(r"(?:from|import) hardpoint_plugins\.(\w+)\.", file.read_text(encoding="utf-8"))
        assert set(reached_into) <= {file.relative_to(plugins).parts[0]}, file


def test_no_plugin_reads_the_hosts_private_members():
    for file in (ROOT / "plugins/hardpoint_plugins").rglob("*.py"):
        assert re.findall(r"(?:\b_?hp|\.admin|\bhost)\._[a-z]\w*", file.read_text(encoding="utf-8")) == [], file
