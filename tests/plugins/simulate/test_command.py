import json

import pytest

from support import ROOT, hardpoint

CARRIERS = ROOT / "examples/carrier_group"


def test_a_simulation_repeats_exactly_and_ends_with_its_table(tmp_path):
    flags = "--peer 1 --peer 4:0-300 --peer 7:420 --loss 0.2 --delay 0.1 --drift 0.02 --partition 1:100-130 --seed 3"
    first, second = (hardpoint("simulate", CARRIERS, *flags.split(), "--events", "-", check=True) for _ in range(2))
    assert first.stdout == second.stdout
    reached = [event for event in map(json.loads, first.stdout.splitlines()) if event["event"] == "milestone_reached"]
    assert [[event["data"]["index"] for event in reached if event["peer"] == peer] for peer in (1, 7)] == [
        list(range(1, 11))
    ] * 2
    assert 420 < next(event["t"] for event in reached if event["peer"] == 7) <= 422
    assert all(text in first.stderr for text in ("Commanded", "correction", "-300.0", "10: On station"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--peer 0", "an id from 1 to 255"),
        ("--peer 2:50-10", "leave after it joins"),
        ("--loss 1.5", "not in the range"),
        ("--partition 1-2", "as in 1,2:100-200"),
        ("--set host.tick_rate=0", "must be at least"),
    ],
)
def test_unusable_flags_make_the_status_two(flags, message):
    result = hardpoint("simulate", CARRIERS, *flags.split())
    assert (result.returncode, message in " ".join(result.stderr.split())) == (2, True)
