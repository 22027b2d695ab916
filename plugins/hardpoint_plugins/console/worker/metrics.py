"""The latest vitals, as Prometheus's metrics."""

from collections.abc import Iterator
from itertools import accumulate
from typing import get_args

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from hardpoint_plugins.console.protocol import FRAME_BUCKETS, ModVitals, Vitals
from hardpoint_plugins.console.worker.health import Health
from hardpoint_plugins.world import SourceState, SourceStatus


class Metrics(Collector):
    def __init__(self, health: Health) -> None:
        self._health = health

    def collect(self) -> Iterator[Metric]:
        silent = self._health.silent_seconds()
        yield _gauge("healthy", "1 while /health answers 200.", not self._health.problems())
        yield _gauge("last_frame_age_seconds", "Time since the frame loop was last heard from.", silent)
        if (vitals := self._health.vitals) is None:
            return
        yield _frames(vitals)
        yield from _mods(vitals.mods)
        yield _crashes(vitals)
        yield _gauge("units", "Live units.", vitals.units)
        yield _gauge("peers", "Hosts in the session, this one included.", vitals.peers)
        if vitals.seconds_since_save is not None:
            yield _gauge("last_save_age_seconds", "Time since saving last worked.", vitals.seconds_since_save + silent)
        if vitals.source:
            yield from _source(vitals.source)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"hardpoint_{name}", meaning, float(value))


def _frames(vitals: Vitals) -> Metric:
    buckets = list(zip(map(floatToGoString, FRAME_BUCKETS), accumulate(vitals.frames), strict=True))
    return HistogramMetricFamily("hardpoint_frame_seconds", "Time that frames took.", buckets, vitals.frame_seconds)


def _crashes(vitals: Vitals) -> Metric:
    family = CounterMetricFamily("hardpoint_crashes", "Deaths and freezes of the host, by their mod.", labels=["mod"])
    for mod, count in ({"": 0} | vitals.crashes).items():
        family.add_metric([mod], count)
    return family


def _mods(mods: list[ModVitals]) -> Iterator[Metric]:
    for kind, name, meaning, values in (
        (GaugeMetricFamily, "running", "1 while it runs.", [mod.status == "running" for mod in mods]),
        (GaugeMetricFamily, "memory_bytes", "A Lua mod's memory.", [mod.memory_bytes for mod in mods]),
        (CounterMetricFamily, "seconds", "Time used by the running version.", [mod.seconds for mod in mods]),
        (CounterMetricFamily, "errors", "Errors in the running version.", [mod.errors for mod in mods]),
        (CounterMetricFamily, "reloads", "Reloads that succeeded.", [mod.reloads for mod in mods]),
    ):
        family = kind(f"hardpoint_mod_{name}", meaning, labels=["mod"])
        for mod, value in zip(mods, values, strict=True):
            if value is not None:
                family.add_metric([mod.id], float(value))
        yield family


def _source(source: SourceStatus) -> Iterator[Metric]:
    yield _gauge("source_up", "1 while the live source is running or paused.", source.up)
    yield _gauge("source_silent_seconds", "How long the live source has been quiet.", source.silent_seconds or 0)
    states = GaugeMetricFamily("hardpoint_source_state", "1 for the live source's present state.", labels=["state"])
    for state in get_args(SourceState):
        states.add_metric([state], float(state == source.state))
    yield states
