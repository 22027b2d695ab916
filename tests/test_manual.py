"""Runs every fenced block of every hand-written page. manual/reader.py says how, and its neighbours hold the set-up."""

import re
import tomllib

import pytest

from manual import admins, authors
from manual.reader import Page, Reader, block, path_of
from support import ROOT, unit

GENERATED = {"reference.md", "sources.md", "dcs-coverage.md"}
WRITTEN = {"README.md", *(path.name for path in (ROOT / "docs").glob("*.md"))} - GENERATED
PAGES = dict.fromkeys(sorted(WRITTEN), Page()) | authors.PAGES | admins.PAGES
LINK = re.compile(r"\]\((?!https?:)([^)]+)\)")
NAMED_PAGE = re.compile(r"docs/[\w-]+\.md(?:#[\w-]+)?")
SOURCE_SUFFIXES = {".py", ".lua", ".toml", ".js", ".html", ".conf", ".service"}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] if page.slow else []) for name, page in PAGES.items()]
)
def test_a_page_works_as_written(name, tmp_path):
    Reader(tmp_path).follow(name, PAGES[name])


def test_a_block_left_to_another_test_is_read_there():
    for name, page in PAGES.items():
        for words, test in page.elsewhere.items():
            file, function = test.split("::")
            source = (ROOT / file).read_text(encoding="utf-8")
            assert block(name, words)
            assert f"def {function}(" in source, test
            assert f'block("{name}", ' in source, test


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("lua", "hp.lgo('x')\n"),
        ("python", "hp.use('wrold')\n"),
        ("python", "def test_it(game):\n    assert game.logs()\n"),
        ("toml", "[world]\nunit = []\n"),
        ("sh", "hardpoint check nowhere\n"),
        ("sh", "make\n"),
        ("console", "$ hardpoint check .\nAll is well.\n"),
        ("ruby", "puts 1\n"),
    ],
)
def test_a_wrong_block_fails(language, text, tmp_path):
    reader = Reader(tmp_path)
    reader.write("mission.toml", "")
    with pytest.raises(AssertionError):
        reader.take(language, text)
    if reader.game:
        reader.game.close()


def test_the_examples_in_the_tables_of_milestones_are_accepted(game):
    page = path_of("milestones.md").read_text(encoding="utf-8")
    conditions = [each for each in re.findall(r"`(\{ .*? \})`", section(page, "Conditions")) if "..." not in each]
    actions = re.findall(r"^\| `(\w+)` \| `(.*?)`", section(page, "Actions"), re.M)
    keys = [f"when = {each}" for each in conditions] + [f"at = 1, {key} = {value}" for key, value in actions]
    entries = [tomllib.loads(f'e = {{ name = "m{n}", {each} }}')["e"] for n, each in enumerate(keys)]
    late = unit("Relief", group="Relief column", late=True)
    game.open(
        units=[unit("Scout"), unit("Tank", group="Guards"), late],
        settings={
            "world.zones": [{"name": "Bridge", "x": 0, "z": 0, "radius": 1}],
            "milestones.entries": [{"name": "Victory", "at": 1}, *entries],
        },
    )
    assert len(game.use("milestones").all()) == len(keys) + 1 > 20


def section(page, title):
    return page.split(f"\n## {title}\n")[1].split("\n#")[0]


def anchors_of(page):
    """As GitHub makes them from headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"^#+ (.*)", prose, re.M)}


def leads_somewhere(start, link):
    path, _, anchor = link.partition("#")
    target = start.parent / path if path else start
    return target.exists() and (not anchor or anchor in anchors_of(target))


def test_every_link_between_pages_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]
    links = {(page, link) for page in pages for link in LINK.findall(page.read_text(encoding="utf-8"))}
    assert [f"{page.name}: {link}" for page, link in links if not leads_somewhere(page, link)] == []


def test_every_page_that_the_source_names_exists():
    folders = ("host", "plugins", "lua", "mods", "examples", "tools")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*") if file.suffix in SOURCE_SUFFIXES]
    named = {(file, page) for file in files for page in NAMED_PAGE.findall(file.read_text(encoding="utf-8"))}
    assert named
    assert [f"{file}: {page}" for file, page in named if not leads_somewhere(path_of("README.md"), page)] == []
