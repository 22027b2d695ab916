"""Wires recon to the clock, the world's events and its settings."""

from hardpoint import PluginHandle, hookimpl
from hardpoint_plugins.recon import records
from hardpoint_plugins.recon.service import Recon
from hardpoint_plugins.world import PlayerJoined, PlayerLeft, UnitDestroyed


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

    @hookimpl
    def on_recon_scan(self, event: records.ReconScan) -> None:
        self._recon._scan_announced(event.player)

    @hookimpl
    def on_player_joined(self, event: PlayerJoined) -> None:
        self._recon._player_changed(event.player)

    @hookimpl
    def on_player_left(self, event: PlayerLeft) -> None:
        self._recon._player_changed(event.player)

    @hookimpl
    def on_unit_destroyed(self, event: UnitDestroyed) -> None:
        self._recon._unit_died(event.unit)

    @hookimpl
    def on_round_started(self) -> None:
        self._recon._start_round()
