"""Follows a page of the manual from top to bottom, in a folder that holds a small mission.

What is done with each fenced block:

- One that opens with a file's name in a comment is saved as that file, or added to it after ", at its end". When the
  page ends, its mission is checked and played, and saved tests are run if no `hardpoint test` came after them.
- Other `lua` runs as the mod `sample`, with `hp` defined. So does other `python`: as it stands if it has hooks, and
  else as the body of `on_start`. If it defines tests, those are called with a `game`.
- Other `toml` is checked and played as `mission.custom.toml`.
- Each line of `sh` is run, and must succeed. A `hardpoint run` with no end goes on until the page ends.
  Only `pip install` of the clone and `python dev.py` are passed over.
- `console` is the same, but only lines after `$ ` are commands, and the rest is their output.
- `text` must be in the last command's output. Spaces do not count, and `...` stands for anything.
- `mermaid` is a picture, and must only name its kind.

Any other block fails, unless the page's `Page` says what to do with it.
"""

import contextlib
import re
import shlex
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from click.testing import CliRunner

from hardpoint.cli.group import main
from hardpoint_plugins.kit.testing.game import Game
from support import ROOT, Process, hardpoint, on_start, wait_for

MISSION = """
[[world.units]]
name = "Hawk"
side = "blue"
kind = "helicopter"
position = { x = 0, y = 300, z = 0 }
player = "Pilot"

[[world.units]]
name = "Tank"
side = "red"
kind = "vehicle"
position = { x = 2000, z = 500 }
"""
FILE_NAME = re.compile(r"(?:--|#) (\S+\.\w+)(, at its end)?\n")
TEST_FILE = re.compile(r"test_\w+\.py|\w+_test\.(lua|py)")
IN_PROCESS = {"new", "check", "mods", "state"}


@dataclass
class Page:
    """What a page needs and does not show. The tables' keys are words that stand in exactly one of its blocks."""

    files: dict[str, str] = field(default_factory=dict)
    """Written first. They can replace `mission.toml`, or give `sample/mod.toml`."""
    before: dict[str, Callable] = field(default_factory=dict)
    """Called with the reader, before that block."""
    after: dict[str, Callable] = field(default_factory=dict)
    """Called with the reader, to make the block's handlers run and to check what it did."""
    instead: dict[str, Callable] = field(default_factory=dict)
    """Called with the reader and the block's text, in place of the usual treatment."""
    elsewhere: dict[str, str] = field(default_factory=dict)
    """`tests/FILE.py::TEST`, which gets the block with `block(page, words)` and runs it."""
    slow: bool = False


class Block(NamedTuple):
    language: str
    text: str


def path_of(page):
    return ROOT / page if page == "README.md" else ROOT / "docs" / page


def blocks(page):
    found = re.findall(r"^( *)```(\w*)\n(.*?)^\1```", path_of(page).read_text(encoding="utf-8"), re.M | re.S)
    return [Block(language, textwrap.dedent(text) if indent else text) for indent, language, text in found]


def block(page, words):
    """The text of the one block that has these words."""
    found = [each.text for each in blocks(page) if words in each.text]
    assert len(found) == 1, f"{len(found)} blocks of {page} have {words!r}"
    return found[0]


class Reader:
    def __init__(self, folder):
        self.folder = folder
        self.output = ""
        self.running = contextlib.ExitStack()
        self.game = None
        self._missions = set()
        self._tests_not_run = set()

    def follow(self, name, page):
        def by_text(table):
            return {block(name, words): value for words, value in table.items()}

        before, after, instead = by_text(page.before), by_text(page.after), by_text(page.instead)
        elsewhere = by_text(page.elsewhere)
        for file, text in {"mission.toml": MISSION, **page.files}.items():
            self.write(file, text)
        with self.running:
            self.running.callback(self._close_game)
            for language, text in blocks(name):
                print(f"--- {name}\n{text}")  # pytest shows how far a failing page got
                if text in before:
                    before[text](self)
                if text in instead:
                    instead[text](self, text)
                elif text not in elsewhere:
                    self.take(language, text)
                if text in after:
                    after[text](self)
            self._try_saved_files()

    def take(self, language, text):
        if FILE_NAME.match(text):
            self.save(text)
        else:
            assert hasattr(self, f"_take_{language}"), f"no test runs this '{language}' block"
            getattr(self, f"_take_{language}")(text)

    def write(self, name, text):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
        return file

    def save(self, text):
        name, is_added = FILE_NAME.match(text).groups()
        file = self.write(name, ((self.folder / name).read_text(encoding="utf-8") if is_added else "") + text)
        self._missions.add(self.folder)
        if TEST_FILE.fullmatch(file.name):
            self._tests_not_run.add(file)

    def play(self, **options):
        """Open the mission as it now is. The result is also `self.game`."""
        return self._new_game().open(".", **options)

    def command(self, line, status=0):
        """Run one line of a shell. What it printed is also `self.output`."""
        match shlex.split(line, comments=True):
            case ["cd", folder]:
                self.folder = (self.folder / folder).resolve()
            case ["hardpoint", "run", *words] if "--for" not in words:
                self.output = self._start(words)
            case ["hardpoint", *words]:
                self.output = self._hardpoint(words, status)
            case [] | ["pip", "install", "." | ".[test]" | ".[dcs]" | ".[nats]"] | ["python", "dev.py", *_]:
                pass  # these install packages; .ci/run tries that
            case _:
                raise AssertionError(f"no test runs the command: {line}")
        return self.output

    def shows(self, text):
        pattern = ".*".join(re.escape("".join(part.split())) for part in text.split("..."))
        assert re.search(pattern, "".join(self.output.split())), f"not in the output:\n{text}\nIt was:\n{self.output}"

    def _take_lua(self, text):
        self._run_sample("main.lua", 'local hp = require("hardpoint"); ' + text)

    def _take_python(self, text):
        if tests := re.findall(r"^def (test_\w+)", text, re.M):
            exec(text, names := {})
            for test in tests:
                names[test](self._new_game())
        else:
            self._run_sample(
                "main.py", text if "@hookimpl" in text else "from hardpoint import hookimpl\n" + on_start(text)
            )

    def _take_toml(self, text):
        assert not (self.folder / "mission.custom.toml").exists(), "name this block's file: the page has its own"
        file = self.write("mission.custom.toml", text)
        self._check_and_play()
        file.unlink()

    def _take_sh(self, text):
        for line in text.replace("\\\n", " ").splitlines():
            self.command(line)

    def _take_console(self, text):
        assert text.startswith("$ ")
        for each in re.split(r"^\$ ", text, flags=re.M)[1:]:
            line, _, shown = each.partition("\n")
            self.command(line)
            self.shows(shown)

    def _take_text(self, text):
        self.shows(text)

    def _take_mermaid(self, text):
        assert text.startswith(("flowchart ", "stateDiagram-v2\n", "sequenceDiagram\n"))

    def _run_sample(self, name, text):
        file = self.write(f"sample/{name}", text)
        self.play(mods=["sample"]).advance(1)
        file.unlink()

    def _check_and_play(self):
        self._hardpoint(["check", "."])
        self.play().advance(1)

    def _try_saved_files(self):
        for folder in self._missions:
            self.folder = folder
            self._check_and_play()
        for folder in {file.parent for file in self._tests_not_run}:
            self._hardpoint(["test", str(folder)])

    def _new_game(self):
        self._close_game()
        self.game = Game(self.folder / "test_page.py")
        return self.game

    def _close_game(self):
        if self.game:
            self.game.close()

    def _hardpoint(self, words, status=0):
        if words[0] in IN_PROCESS:
            with contextlib.chdir(self.folder):
                result = CliRunner().invoke(main, words, prog_name="hardpoint", catch_exceptions=False)
            code, output = result.exit_code, result.output
        else:
            result = hardpoint(*words, cwd=self.folder)
            code, output = result.returncode, result.stdout + result.stderr
        assert code == status, output
        if words[0] == "test":
            tested = (self.folder / "".join(words[1:2])).resolve()
            self._tests_not_run -= {file for file in self._tests_not_run if file.is_relative_to(tested)}
        return output

    def _start(self, words):
        process = self.running.enter_context(Process(self.folder, *words, "--set", "console.port=0", cwd=self.folder))
        wait_for(lambda: "#token=" in process.output() or process.popen.poll() is not None, seconds=60)
        assert "#token=" in process.output()
        assert "failed" not in process.output()
        return process.output()
