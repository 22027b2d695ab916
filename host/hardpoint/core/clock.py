"""The host's own clock, which moves in whole ticks."""

# Sixty steps of 1/60 s must make a whole second, though their floats add up to a little less.
_ROUNDING = 1e-6


class Clock:
    def __init__(self, tick_rate: float) -> None:
        self.tick_rate = tick_rate
        self.tick_seconds = 1 / tick_rate
        self.ticks = 0
        self.now = 0.0
        self.skipped_ticks = 0
        self._part_tick = 0.0

    def ticks_completed_by(self, dt: float) -> int:
        self._part_tick += dt * self.tick_rate
        whole = int(self._part_tick + _ROUNDING)
        self._part_tick -= whole
        return whole

    def tick(self) -> None:
        self.ticks += 1
        self.now = self.ticks / self.tick_rate

    def skip_to(self, ticks: int) -> float:
        """Gives the seconds skipped. It never goes back."""
        skipped = max(0, ticks - self.ticks)
        self.ticks, self.skipped_ticks = self.ticks + skipped, self.skipped_ticks + skipped
        self.now = self.ticks / self.tick_rate
        return skipped / self.tick_rate
