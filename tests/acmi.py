"""Small recordings, and the independent reader."""

import contextlib
import io
import textwrap
from collections import defaultdict
from importlib.util import find_spec

from support import skip_without

HEADER = "FileType=text/acmi/tacview\nFileVersion=2.2\n"
PLANE = "Type=Air+FixedWing,Name=F-16C"


def recording(text):
    return HEADER + textwrap.dedent(text).lstrip("\n")


def at(x, y, z):
    return f"T=0|0|{y}|{z}|{x}"


class _Store:
    def __init__(self):
        self.states = defaultdict(list)

    def add_states_batch(self, states):
        for id, state in states:
            self.states[id].append(state)

    def add_events(self, events):
        pass


def independent_parser():
    """tacview-duckdb's, without its database. The rest of that package downloads data."""
    skip_without(find_spec("tacview_duckdb"), "needs tacview-duckdb")
    from tacview_duckdb import ACMIParser

    return ACMIParser(store=_Store())


def read_independently(path):
    parser = independent_parser()
    with contextlib.redirect_stdout(io.StringIO()):
        parser.parse(path)
    return parser
