import re

import pytest

from support import ROOT
from tools.generate import generated_files
from tools.generate.annotations import doc_of, name_of
from tools.generate.declarations import read_declarations


@pytest.fixture(scope="module")
def api():
    return read_declarations()


def test_no_generated_file_is_stale():
    stale = [name for name, text in generated_files().items() if (ROOT / name).read_text(encoding="utf-8") != text]
    assert not stale, f"run `python dev.py generate` to rewrite {', '.join(stale)}"


def test_every_call_and_event_has_a_docstring(api):
    bare = [each.name for each in (*api.properties, *api.every_call) if not each.doc]
    assert bare + [name for name, event in api.events.items() if not doc_of(event)] == []


def test_no_two_records_share_a_name(api):
    assert len({name_of(record) for record in api.records}) == len(api.records)


def test_lua_has_every_member_that_the_definitions_promise(api, rig):
    rig.mod("m.lua", "\n".join(f"assert(hp.{each.name} ~= nil)" for each in (*api.properties, *api.calls)))
    rig.open()
    assert rig.failures() == []


def test_each_event_class_is_where_the_reference_says(api):
    for event in (event for name, event in api.events.items() if "." not in name):
        package = re.match(r"hardpoint_plugins\.\w+|hardpoint", event.__module__)[0]
        assert getattr(__import__(package, fromlist=["*"]), event.__name__) is event


def test_every_link_in_the_reference_has_one_heading():
    page = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in re.findall(r"(?m)^#+ (.*)", page)]
    assert [link for link in set(re.findall(r"\]\(#(.*?)\)", page)) if anchors.count(link) != 1] == []
