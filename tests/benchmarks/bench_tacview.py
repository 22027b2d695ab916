import contextlib
import io
import math

from measure import faster, side_by_side

from acmi import read_independently
from hardpoint_plugins.tacview.acmi.files import AcmiFile
from hardpoint_plugins.tacview.acmi.reader import AcmiReader
from support import corpus


def bench_acmi_reader(rig):
    import pyacmi

    path = corpus("acmi/dogfight.zip.acmi")

    def ours():
        reader = AcmiReader(print)
        for block in AcmiFile(path).blocks(print):
            reader.take(block)
            reader.read_until(math.inf)
            reader.changed.clear()
        assert reader.objects_seen == 760

    def theirs():
        with contextlib.redirect_stdout(io.StringIO()):
            pyacmi.Acmi().load_acmi(str(path))

    mine, first, second = side_by_side(ours, theirs, lambda: read_independently(path), repeats=1, rounds=3)
    yield faster("reading every object of `dogfight.zip.acmi`", mine, "pyacmi", first, 2)
    yield faster("the same", mine, "tacview-duckdb's parser, with no database", second, 2)
