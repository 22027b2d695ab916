"""Runs every fenced block of every hand-written page. manual/reader.py says how, and its neighbours hold the set-up."""

import re

import pytest

from manual import admins, authors
from manual.reader import Page, Reader, block, path_of
from support import ROOT

GENERATED = {"reference.md", "sources.md", "dcs-coverage.md"}
PENDING = {f"{name}.md" for name in authors.PENDING + admins.PENDING}
WRITTEN = {"README.md", *(path.name for path in (ROOT / "docs").glob("*.md"))} - GENERATED - PENDING
PAGES = dict.fromkeys(sorted(WRITTEN), Page()) | authors.PAGES | admins.PAGES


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


def test_every_link_between_pages_leads_somewhere():
    for page in (path_of("README.md"), *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
