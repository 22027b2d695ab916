"""The fuzzer is run seldom, so this shows at once when a change has left one of its readers behind."""

import pytest

from hardpoint import MissionError
from soak.readers import READERS


@pytest.mark.parametrize("name", READERS)
def test_a_fuzzed_reader_takes_a_first_input_and_refuses_the_rest_cleanly(rig, name):
    read, seeds = READERS[name](rig)
    refusals = []
    for seed in seeds:
        try:
            read(seed)
        except MissionError as error:
            refusals.append(str(error))
    assert len(refusals) < len(seeds), refusals
