"""The latest samples of how long something took."""

from collections import deque
from collections.abc import Iterable

SAMPLES = 1200


def new_samples() -> deque[float]:
    return deque(maxlen=SAMPLES)


def summary(seconds: Iterable[float]) -> dict[str, float]:
    ordered = sorted(seconds)
    shares = {"median_ms": 0.5, "p99_ms": 0.99, "max_ms": 1.0}
    at_share = {name: ordered[round(share * (len(ordered) - 1))] if ordered else 0 for name, share in shares.items()}
    return {name: round(value * 1000, 3) for name, value in at_share.items()} | {"samples": len(ordered)}
