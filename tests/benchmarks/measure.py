"""Timing and table rows. Work and its baseline take turns, so that a drifting machine favours neither."""

import statistics
from time import perf_counter

from hardpoint import Host

ROUNDS = 15


def quiet_host(rig, settings=(), **options):
    """A host with no listener, as a game would embed it."""
    rig.host = Host.open(rig.folder, settings=dict(settings), watch=False, **options)
    assert rig.host.failures == 0, rig.host.mods()
    return rig.host


def side_by_side(*functions, repeats, per=1, rounds=ROUNDS, clock=perf_counter):
    """For each function, the seconds that one call took in each round, divided by `per`."""
    samples = [[] for _ in functions]
    for _ in range(rounds + 1):
        for function, times in zip(functions, samples, strict=True):
            began = clock()
            for _ in range(repeats):
                function()
            times.append((clock() - began) / repeats / per)
    return [times[1:] for times in samples]


def timed(function, *args):
    began = perf_counter()
    function(*args)
    return perf_counter() - began


def duration(seconds):
    scale, name = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {name}"


def spread(samples):
    """The median, and half the range between the quartiles."""
    low, median, high = statistics.quantiles(samples, n=4)
    return f"{duration(median)} ±{(high - low) / 2 / median:.0%}"


def percentile(samples, share):
    return sorted(samples)[min(len(samples) - 1, int(len(samples) * share))]


def met(condition):
    return "yes" if condition else "**no**"


def times(more, less):
    """The median of each round's own ratio, so that a change in the machine's speed between rounds cancels."""
    return statistics.median(a / b for a, b in zip(more, less, strict=True))


def at_most(work, ours, baseline_name, baseline, ratio=None):
    result = times(ours, baseline)
    return (
        work,
        spread(ours),
        f"{baseline_name}: {spread(baseline)}",
        f"{result:.2f} times",
        f"at most {ratio:g}" if ratio else "",
        met(result <= ratio) if ratio else "",
    )


def faster(work, ours, baseline_name, baseline, ratio=None):
    result = times(baseline, ours)
    return (
        work,
        spread(ours),
        f"{baseline_name}: {spread(baseline)}",
        f"{result:.{1 if result < 20 else 0}f} times faster",
        f"at least {ratio:g}" if ratio else "",
        met(result >= ratio) if ratio else "",
    )


def under(work, samples, seconds, share=1.0, baseline=""):
    result = percentile(samples, share)
    label = "slowest" if share == 1 else "median" if share == 0.5 else f"{share:.0%} within"
    return (
        work,
        spread(samples),
        baseline,
        f"{label} {duration(result)}",
        f"under {duration(seconds)}",
        met(result <= seconds),
    )
