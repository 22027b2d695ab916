"""Steering a replay, and looking into it."""

from collections.abc import Callable
from typing import Any

from hardpoint import Admin, ReplayControls, parse_time
from hardpoint_plugins.console.protocol import Reply
from hardpoint_plugins.console.refusal import Refusal

LEFT_RECORD = "That changed something, so the replay has left the record. Going to an earlier time undoes it."
NO_REPLAY = "this is no replay. Start one with hardpoint replay --paused."


class ReplayActions:
    def __init__(self, admin: Admin) -> None:
        self._admin = admin

    def replay(self, action: str | None = None, speed: float | None = None, to: str | float | None = None) -> Any:
        controls = self._controls()
        match action, to:
            case "pause", _:
                controls.pause()
            case "resume", _:
                controls.resume(speed)
            case "step", _:
                controls.step()
            case "goto", "failure":
                controls.go_to_failure()
            case "goto", _:
                controls.go_to(parse_time(str(to)))
        return {"replay": controls.status()}

    def failures(self) -> dict[str, Any]:
        return {"failures": list(self._controls().failures)}

    def at_prompt(self, evaluate: Callable[[], Reply]) -> Reply:
        controls = self._controls()
        had_left = controls.status().left_record_at is not None
        reply = controls.at_prompt(evaluate)
        if not had_left and controls.status().left_record_at is not None:
            self._admin.tell(LEFT_RECORD)
            reply.body["output"] = [*reply.body.get("output", ()), LEFT_RECORD]
        return reply

    def _controls(self) -> ReplayControls:
        if self._admin.replay is None:
            raise Refusal(409, NO_REPLAY)
        return self._admin.replay
