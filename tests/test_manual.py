"""Follows the README and the guides as a reader would.

A block that opens with a file's name in a comment is saved as that file. A `sh` block is run, and a `text`
block must be in what the last command printed.
"""

import contextlib
import re
import shlex

import pytest

from support import ROOT, Process, hardpoint, wait_for

GUIDES = sorted(path.name for path in (ROOT / "docs").glob("guide-*.md"))


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def follow(page, folder, running):
    output = ""
    for language, text in blocks(page):
        if language == "text":
            assert text.strip() in output
        elif language == "sh":
            for words in filter(None, (shlex.split(line, comments=True) for line in text.splitlines())):
                if words[0] == "cd":
                    folder /= words[1]
                elif words[0] == "hardpoint":
                    output = run(words[1:], folder, running)
                else:  # installing is what the continuous checks begin with
                    assert words[:2] in (["pip", "install"], ["python", "dev.py"])
        elif language != "mermaid":
            name, is_added = re.match(r"(?:--|#) (\S+\.\w+)(, at its end)?\n", text).groups()
            file = folder / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text((file.read_text(encoding="utf-8") if is_added else "") + text, encoding="utf-8")
    return folder


def run(words, folder, running):
    if words[0] != "run" or "--for" in words:
        result = hardpoint(*words, cwd=folder)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout
    process = running.enter_context(Process(folder, *words[1:], "--set", "console.port=0", cwd=folder))
    wait_for(lambda: "#token=" in process.output(), seconds=60)
    assert "failed" not in process.output()
    return process.output()


@pytest.mark.slow
@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide_works_as_written(guide, tmp_path):
    with contextlib.ExitStack() as running:
        assert (follow(ROOT / "docs" / guide, tmp_path, running) / "mission.toml").exists()


def test_the_readmes_samples_work_together(tmp_path, game):
    with contextlib.ExitStack() as running:
        game.open(follow(ROOT / "README.md", tmp_path, running))
    game.spawn({"name": "Truck", "side": "red", "kind": "vehicle", "position": {"x": 10, "z": 0}})
    assert game.state("counter") == {"seen": 1}


def test_the_testing_pages_sample_passes(tmp_path):
    ((_, sample),) = blocks(ROOT / "docs/testing.md")
    (tmp_path / "test_sample.py").write_text(sample.replace("../..", ROOT.as_posix()))
    assert "1 passed" in hardpoint("test", tmp_path).stdout


def test_every_link_between_pages_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
