"""Whom the supervisor blames when Python does not say which thread crashed."""

import functools

import pytest

from hardpoint.core.lifeline import RUNNING, Lifeline
from hardpoint.supervisor import blame
from hardpoint.supervisor.stacks import Stacks

CUT_SHORT = ["Fatal Python error: Aborted", "<freed thread state>", "Current thread's C stack trace"]


@pytest.mark.parametrize(("threads", "blamed"), [({}, "running"), ({"thread 7": [70, "other", 0, None, None]}, None)])
def test_the_running_mod_is_blamed_only_if_no_other_mod_has_a_thread(threads, blamed):
    shared = Lifeline()
    shared.page[RUNNING] = 1
    facts = {"frame_thread": [1, 10], "mod 1": ["running", 1.0, 0, "running.py", ["running.py"]], **threads}
    stacks = functools.reduce(Stacks.with_line, CUT_SHORT, Stacks())
    assert blame.of_death(blame.Evidence(shared, facts, stacks), 3, for_memory=False).mod == blamed
