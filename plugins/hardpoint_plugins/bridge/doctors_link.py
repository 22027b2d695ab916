"""The doctor's end of a link: one request at a time, so that it can also answer wrongly or not at all."""

import secrets
import time
from collections.abc import Callable
from typing import Any

from msgspec import Raw
from msgspec.json import decode, encode

from hardpoint_plugins.bridge.listener import BridgeListener
from hardpoint_plugins.bridge.protocol import Command, command

Told = dict[str, Any]
_SUBJECTS = {403: "secret", 409: "version"}
WAIT_SECONDS = 15.0
"""A bridge that has been refused may rest for 10 s."""


class Fault(Exception):
    """Its arguments are a finding's subject and text."""


class DoctorsLink:
    def __init__(self, listener: BridgeListener) -> None:
        self.id = secrets.token_hex(8)
        self._listener = listener

    def is_called(self) -> bool:
        """Waits for the first request."""
        return self._comes_true(lambda: self._listener.arrived)

    def hear(self, subject: str) -> None:
        """Wait for the next request."""
        self._wait(lambda: self._listener.arrived, subject, "the bridge has stopped sending requests.")
        self._exchange = self._listener.arrived.popleft()
        self.request = self._exchange.request
        if faults := self._exchange.reading.faults:
            raise Fault("facts", f"are not all sound: {faults[0]}.")

    def check_that_a_forgery_is_refused(self) -> None:
        listener, exchange = self._listener, self._exchange
        listener.forging, exchange.repeat = True, None
        self._answer([command("begin", link="forged", watch=[])])
        self._wait(lambda: listener.arrived or exchange.repeat, "proof", "the bridge gave up after a wrong one.")
        listener.forging, exchange.commands = False, ()
        self.hear("proof")
        if self.request.link == "forged":
            raise Fault("proof", "is not checked: the bridge obeyed an answer with a wrong one.")

    def check_numbers(self) -> None:
        """The first answer makes the bridge's patience new, so that it outlasts the one that is held back."""
        before = self.request
        self._answer([])
        self.hear("number")
        if (self.request.round, self.request.number) != (before.round, before.number + 1):
            raise Fault("number", "must rise by one after an answer, in the same round.")
        failed = "failed: a request that had no answer was not sent again as it was."
        self._wait(lambda: self._listener.arrived or self._exchange.repeat, "repeat", failed)
        if not self._exchange.repeat or self._exchange.repeat.facts != self.request.facts:
            raise Fault("repeat", failed)

    def ask(self, subject: str, commands: list[Command], *awaited: Told) -> list[Told]:
        """Gives the facts that follow the commands, until one has come with each of those sets of values."""
        deadline, missing, facts = time.monotonic() + WAIT_SECONDS, list(awaited), []
        while time.monotonic() < deadline:
            self._answer(commands)
            self.hear(subject)
            commands = []
            for fact in map(decode, (self.request.link == self.id and self.request.facts) or ()):
                facts.append(fact)
                missing = [each for each in missing if not each.items() <= fact.items()]
                if not missing or (fact["is"] == "done" and fact.get("problem")):
                    return facts
        raise Fault(subject, f"was followed by no `{missing[0]['is']}` in {WAIT_SECONDS:g} s.")

    def _answer(self, commands: list[Command]) -> None:
        self._listener.answer(self._exchange, [Raw(encode(each)) for each in commands])

    def _wait(self, condition: Callable[[], object], subject: str, silence: str) -> None:
        if not self._comes_true(condition):
            raise Fault(subject, silence)

    def _comes_true(self, condition: Callable[[], object]) -> bool:
        deadline = time.monotonic() + WAIT_SECONDS
        while not condition():
            if refusal := next((each for each in list(self._listener.refusals) if each.status != 503), None):
                raise Fault(_SUBJECTS.get(refusal.status, "request"), f"is refused: {refusal}.")
            if time.monotonic() > deadline:
                return False
            time.sleep(0.005)
        return True
