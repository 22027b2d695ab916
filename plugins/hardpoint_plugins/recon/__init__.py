"""Recon: what a player's aircraft can see, as marks and events. Others import only what is named here."""

from hardpoint_plugins.recon.records import (
    LayerOptions,
    LayerState,
    ReconAutoRefreshDisabled,
    ReconAutoRefreshEnabled,
    ReconFarpDetected,
    ReconFarpLost,
    ReconHideTargets,
    ReconLayerToggled,
    ReconScan,
    ReconScanRefresh,
    ScanState,
    Target,
)
from hardpoint_plugins.recon.service import Recon

__all__ = [
    "LayerOptions",
    "LayerState",
    "Recon",
    "ReconAutoRefreshDisabled",
    "ReconAutoRefreshEnabled",
    "ReconFarpDetected",
    "ReconFarpLost",
    "ReconHideTargets",
    "ReconLayerToggled",
    "ReconScan",
    "ReconScanRefresh",
    "ScanState",
    "Target",
]
