"""Wires recon to the clock and its settings."""

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.recon import records
from hardpoint_plugins.recon.service import Recon


class ReconPlugin:
    requires = ("world", "ui")
    events = (
        records.ReconScan,
        records.ReconScanRefresh,
        records.ReconHideTargets,
        records.ReconAutoRefreshEnabled,
        records.ReconAutoRefreshDisabled,
        records.ReconLayerToggled,
        records.ReconFarpDetected,
        records.ReconFarpLost,
    )

    @hookimpl
    def on_start(self, hp: PluginHandle) -> None:
        self._recon = Recon(hp, hp.use("world"), hp.use("ui"), hp.settings_as(records.ReconSettings))
        hp.provide("recon", self._recon)

    @hookimpl
    def on_settings(self, hp: PluginHandle) -> None:
        self._recon._configure(hp.settings_as(records.ReconSettings))

    @hookimpl
    def on_tick(self) -> None:
        self._recon._tick()
