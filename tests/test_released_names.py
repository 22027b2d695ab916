"""What users have written against must keep working. `released_names.txt` pins it, a name to a line.

Add a line for each new name. Never remove one; and change one only by adding arguments that may be left out.
Stored files are pinned in `host/storage/test_samples.py`, and the format of terrain in `plugins/dcs/test_miz.py`.
"""

import re
from unittest import mock

from hardpoint import reserved_ids
from hardpoint_plugins.console.worker import routes, sockets
from support import ROOT
from tools.generate import face
from tools.generate.annotations import fields_of, name_of, records_in
from tools.generate.declarations import read_declarations
from tools.generate.schemas import toml_fields


def served():
    for route in routes.make_app(mock.Mock()).router.routes():
        info = route.resource.get_info()
        path = info.get("path") or info["formatter"]
        actions = re.search(r"<action>(.*?)\)", info["pattern"].pattern)[1].split("|") if "{action}" in path else [""]
        if route.method != "HEAD" and not path.startswith("/page/"):
            yield from (f"{route.method} {path.replace('{action}', action)}" for action in actions)


def names_today():
    api = read_declarations()
    yield from (f"hp.{each.name}" for each in api.properties)
    for owner, calls in [("hp", api.calls), *((service.name, service.calls) for service in api.services)]:
        for call in calls:
            yield f"{owner}.{call.name}({', '.join(each.name + '?' * (not each.required) for each in call.parameters)})"
    tables = {**api.settings, "mod.toml": api.manifest}
    nested = records_in(field.kind for table in tables.values() for field in toml_fields(table))
    yield from (f"event {name} {field.name}" for name, event in api.events.items() for field in fields_of(event))
    yield from (f"event {name}" for name in api.events)
    for record in {*api.records, *nested} - set(api.events.values()):
        yield from (f"record {name_of(record)} {field.name}{'?' * (not field.required)}" for field in fields_of(record))
    yield from (f"choice {name} {choice}" for choices, name in api.choice_names.items() for choice in choices)
    yield from (f"setting {id} {field.name}" for id, table in tables.items() for field in toml_fields(table))
    yield from (f"hook {face.written(*each)}" for each in face.hooks().items())
    yield from (f"{command} {flag}".strip() for command, flags in face.commands() for flag in ["", *flags])
    listed = {*api.records, *api.events.values(), *(service.kind for service in api.services)}
    for package, names in face.python_names().items():
        for name, thing in names.items():
            yield f"python {package} {face.written(name, thing)}"
            yield from (f"python {package} {name}.{member}" for member in face.members_of(thing, listed))
    yield from (f"route {each}" for each in served())
    for request in (sockets.Hello, sockets.View, sockets.ChangeSymbol, sockets.Chat):
        yield from (f"socket {request.__struct_config__.tag} {field}" for field in request.__struct_fields__)


def test_the_public_face_is_the_pinned_one():
    today, pinned = set(names_today()), set((ROOT / "tests/released_names.txt").read_text().splitlines())
    assert sorted(pinned - today) == [], "these were released, and must stay"
    assert sorted(today - pinned) == [], "add these to released_names.txt, or make them private"


def test_every_route_is_in_the_docs():
    page = (ROOT / "docs/console-api.md").read_text(encoding="utf-8")
    assert [route for route in served() if route.rpartition("/")[2] + "`" not in re.sub(r"\?\S*`", "`", page)] == []


def test_no_further_id_is_taken_from_mods():
    assert reserved_ids() == {
        "host", "mission", "world", "net", "ui", "commander", "designations", "recon", "milestones", "picture", "dcs", "tacview", "console",
        "http", "journal", "luanti", "weapons",
    }  # fmt: skip


def test_a_plugin_imports_only_the_faces_of_others():
    for file in (plugins := ROOT / "plugins/hardpoint_plugins").rglob("*.py"):
        reached_into = re.findall(r"(?:from|import) hardpoint_plugins\.(\w+)\.", file.read_text(encoding="utf-8"))
        assert set(reached_into) <= {file.relative_to(plugins).parts[0]}, file
