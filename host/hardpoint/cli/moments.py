"""What `--from` names: a time, or a moment that a plugin knows by name."""

from collections.abc import Callable

from hardpoint.core.errors import HardpointError, MissionError, Place
from hardpoint.core.installed import entry_points
from hardpoint.core.values.times import TIME_FORMS, parse_time
from hardpoint.host import Host

Arrived = Callable[[], bool]
"""Asked between frames. It raises `HardpointError` once the moment is no longer worth waiting for."""


class Moment:
    """Each function in the `hardpoint.moments` entry-point group takes the host and a name.

    It gives an `Arrived`, or raises `HardpointError` for a name that it does not know.
    """

    def __init__(self, host: Host, text: str) -> None:
        self._host, self.text = host, text
        self._early = 0.0
        if links := host._admin.live_links:
            raise self._refusal(f"cannot hurry {links[0]}. Leave out --from, or try the mission without that setting.")
        self._arrived = self._find()

    def play_to(self, frames_early: int = 0) -> bool:
        """At full speed. False if the host was stopped on the way. Only a time can be stopped short of."""
        self._early = frames_early / self._host.tick_rate
        try:
            return self._host._run_until(self._arrived)
        except HardpointError as error:
            raise self._refusal(str(error)) from None

    def _find(self) -> Arrived:
        problems = []
        for entry in entry_points("hardpoint.moments"):
            try:
                arrived: Arrived = entry.load()(self._host, self.text)
                return arrived
            except HardpointError as error:
                problems.append(str(error))
        try:
            seconds = parse_time(self.text)
        except HardpointError:
            raise self._refusal(" ".join([*problems, f"Or give {TIME_FORMS}."])) from None
        return lambda: self._host.now() >= seconds - self._early - 1e-9

    def _refusal(self, problem: str) -> MissionError:
        return MissionError(problem, Place(f"--from {self.text}"))
