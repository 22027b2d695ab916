"""Gathers what the worker needs to hear of each frame."""

from hardpoint import Emitted, PluginHandle
from hardpoint_plugins.console.feeds.log import LogFeed
from hardpoint_plugins.console.feeds.overlays import OverlayFeed
from hardpoint_plugins.console.feeds.talk import TalkFeed
from hardpoint_plugins.console.protocol import CycleEnded, Relabel, Slice, ToWorker, Unlabel
from hardpoint_plugins.picture import SymbolChanged
from hardpoint_plugins.world import Unit, UnitDestroyed, WorldAccess


class WorkerOutbox:
    def __init__(self, hp: PluginHandle, world: WorldAccess) -> None:
        self.reading_seconds = 0.0
        self._hp = hp
        self._messages: list[ToWorker] = []
        self._cycle: list[ToWorker] = []
        self._last_cycle: list[ToWorker] = []
        self._overlays, self._talk = OverlayFeed(hp, world), TalkFeed(hp)
        self._labels: dict[str, dict[object, Relabel]] = {}
        self._log = LogFeed(lambda: float(hp.use("milestones").time()))

    def slice_read(self, units: tuple[Unit, ...], seconds: float) -> None:
        self.reading_seconds += seconds
        self._messages.append(Slice(units, self._overlays.clock.run_seconds()))
        self._cycle.append(self._messages[-1])

    def cycle_ended(self, gone: tuple[str, ...]) -> None:
        self._messages.append(CycleEnded(self._hp.now(), gone))
        self._last_cycle, self._cycle = [*self._cycle, self._messages[-1]], []

    def hear(self, emitted: Emitted) -> None:
        self._overlays.hear(emitted)
        self._talk.hear(emitted)
        match data := emitted.data:
            case SymbolChanged():
                change = Relabel(data.side, data.radar, data.unit, data.symbol, data.label, data.by)
                self._labels.setdefault(data.unit, {})[data.side, data.radar] = change
                self._messages.append(change)
            case UnitDestroyed():
                if self._labels.pop(data.unit, None):
                    self._messages.append(Unlabel(data.unit))
        self._log.hear(emitted)

    def take(self) -> list[ToWorker]:
        messages, self._messages = self._messages, []
        messages += [*self._overlays.take(), *self._talk.take()]
        if logged := self._log.take():
            messages.append(logged)
        return messages

    def start_over(self) -> None:
        """For a new worker, which knows nothing."""
        labels = [change for by_view in self._labels.values() for change in by_view.values()]
        self._messages = [*self._last_cycle, *self._cycle, *labels, *self._talk.past(), self._log.past()]
        self._overlays.start_over()
