import subprocess
import sys
from pathlib import Path

from measure import at_most, side_by_side, under

from hardpoint_plugins.kit.testing import Game
from support import ROOT


def bench_convoy_test(rig):
    def test():
        game = Game(Path(__file__)).open(ROOT / "examples/convoy")
        game.advance(600)
        assert len(game.events("seeker.hit")) >= 3
        game.close()

    (samples,) = side_by_side(test, repeats=1, rounds=7)
    yield under("a test of ten simulated minutes of `examples/convoy`", samples, 1)


def bench_help(rig):
    commands = [[Path(sys.executable).with_name("hardpoint"), "--help"], [sys.executable, "-c", "import click"]]
    ours, bare = side_by_side(
        *(lambda command=command: subprocess.check_output(command) for command in commands), repeats=1
    )
    yield at_most("`hardpoint --help`", ours, '`python -c "import click"`', bare, 3)
