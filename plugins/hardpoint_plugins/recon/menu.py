"""Each player's RECON menu."""

from collections.abc import Callable
from functools import partial

from hardpoint import Handle
from hardpoint_plugins.recon.records import LayerState
from hardpoint_plugins.ui import MenuOptions, Ui

SECTION = "RECON"
ORDER = 50


class ReconMenu:
    def __init__(
        self,
        ui: Ui,
        start: Callable[[str], object],
        stop: Callable[[str], object],
        toggle: Callable[[str, str], object],
    ) -> None:
        self._ui = ui
        self._start, self._stop, self._toggle = start, stop, toggle
        self._shown: dict[str, list[Handle]] = {}

    def show(self, player: str, active: bool, layers: tuple[LayerState, ...]) -> None:
        self.hide(player)
        entries = [("RECON [Stop]", self._stop) if active else ("RECON [Start]", self._start)]
        for layer in layers:
            label = f"{layer.label} [{'deactivate' if layer.enabled else 'activate'}]{'' if active else ' (X)'}"
            entries.append((label, partial(self._press_layer, layer.name)))
        self._shown[player] = [
            self._ui.menu((SECTION, label), press, MenuOptions(player=player, order=ORDER)) for label, press in entries
        ]

    def hide(self, player: str) -> None:
        for handle in self._shown.pop(player, ()):
            handle.cancel()

    def _press_layer(self, layer: str, player: str) -> None:
        self._toggle(player, layer)
