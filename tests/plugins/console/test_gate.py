from types import SimpleNamespace

import pytest

from hardpoint_plugins.console.refusal import Refusal
from hardpoint_plugins.console.settings import ConsoleSettings
from hardpoint_plugins.console.worker import gate as gate_module


@pytest.fixture
def gate(monkeypatch):
    """One whose address "here" has to wait, for both sides."""
    monkeypatch.setattr(gate_module, "time", SimpleNamespace(monotonic=lambda: 100.0))
    gate = gate_module.Gate("token", ConsoleSettings(passwords={"blue": "sky", "red": "rose"}), b"key")
    for side in ("blue", "red"):
        assert [status(gate, side, "wrong", "") for _ in range(6)] == [401] * 5 + [429]
    return gate


def status(gate, side, password, ticket):
    try:
        gate.admit_controller("here", side, password, ticket)
    except Refusal as refusal:
        return refusal.status
    return 200


def test_a_ticket_skips_the_wait_without_ending_it(gate):
    assert status(gate, "blue", "sky", gate.ticket("blue", "sky")) == 200
    assert status(gate, "blue", "sky", "") == 429


@pytest.mark.parametrize("guess", ["rose", "wrong"])
def test_a_ticket_is_no_help_in_guessing_another_sides_password(gate, guess):
    assert status(gate, "red", guess, gate.ticket("blue", "sky")) == 429


@pytest.mark.parametrize("guess", ["sky", "new", "wrong"])
def test_a_ticket_ends_with_its_password(gate, guess):
    ticket, gate.settings = gate.ticket("blue", "sky"), ConsoleSettings(passwords={"blue": "new"})
    assert status(gate, "blue", guess, ticket) == 429
