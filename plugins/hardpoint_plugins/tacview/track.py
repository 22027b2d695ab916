"""An object's last few samples, from which its velocity is worked out."""

from collections import deque

from hardpoint_plugins.world import Position

VELOCITY_SECONDS = 0.5
"""Times are often rounded to 0.01 s, so a velocity from two frames in a row would be noisy."""
FASTEST = {"plane": 2000, "helicopter": 300, "vehicle": 150, "ship": 150, "static": 150, "weapon": 100_000}
"""Metres a second. More is a jump."""
LEAST_COAST, MOST_COAST = 2.0, 30.0
AT_REST = Position(0.0, 0.0, 0.0)


class Track:
    def __init__(self, kind: str, time: float, position: Position) -> None:
        self.time, self.position, self.velocity = time, position, AT_REST
        self.coast = LEAST_COAST
        """Seconds for which the velocity is trusted."""
        self.samples = deque([(time, position)], maxlen=64)
        self._fastest = FASTEST[kind]

    def add(self, time: float, position: Position, stretch: float = 1.0) -> None:
        """`stretch` is the map's, at that place."""
        samples, velocity, coast = self.samples, AT_REST, LEAST_COAST
        while samples and samples[-1][0] >= time:
            samples.pop()
        while len(samples) > 1 and time - samples[1][0] >= VELOCITY_SECONDS:
            samples.popleft()
        if samples and position != samples[-1][1]:
            seconds, then = time - samples[0][0], samples[0][1]
            if position.distance_to(then) <= self._fastest * stretch * seconds:
                velocity = Position(
                    (position.x - then.x) / seconds, (position.y - then.y) / seconds, (position.z - then.z) / seconds
                )
                if 2 * seconds > LEAST_COAST:
                    coast = min(2 * seconds, MOST_COAST)
        samples.append((time, position))
        self.time, self.position, self.velocity, self.coast = time, position, velocity, coast

    def at(self, time: float) -> Position:
        here, going, seconds = self.position, self.velocity, time - self.time
        if not 0 < seconds <= self.coast:
            return here
        return Position(here.x + going.x * seconds, here.y + going.y * seconds, here.z + going.z * seconds)
