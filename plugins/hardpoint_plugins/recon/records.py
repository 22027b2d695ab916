"""Recon's data, events and settings."""

from typing import Annotated, Literal

from msgspec import Meta

from hardpoint import Event, Record, first_few
from hardpoint_plugins.ui import Shape
from hardpoint_plugins.world import Name, Position, Side

_Positive = Annotated[float, Meta(gt=0, le=1e7)]
_Height = Annotated[float, Meta(ge=0, le=1e5)]


class ReconSettings(Record, frozen=True):
    enabled: bool = True
    """Gates the menu and `start`."""
    search_radius: _Positive = 5000
    """Metres, in 3D."""
    min_altitude: _Height = 50
    """Metres above ground, to start a scan."""
    refresh_interval: _Positive = 10
    """Seconds between refreshes of a scan."""
    icon_scale: Annotated[float, Meta(gt=0, le=1000)] = 1.0
    """Icons are about 60 m across at 1.0."""
    sight_offset: _Height = 180
    """Metres added to the height of both ends for the sight test."""
    show_neutrals: bool = False
    """Also mark neutral units, in grey."""


class LayerOptions(Record, frozen=True):
    attribute: Name
    """The layer shows the units that have it."""
    label: Annotated[str, Meta(min_length=1, max_length=100)] | None = None
    icon: Annotated[tuple[Shape, ...], Meta(max_length=3)] = ()
    """In metres, at an `icon_scale` of 1. Without one, a circle."""
    before: str | None = None
    """The layer that it comes before; without one, it comes last."""


class LayerState(Record, frozen=True):
    """A layer, and whether one player has it on."""

    name: str
    label: str
    attribute: str | None
    enabled: bool


class Target(Record, frozen=True):
    """A unit that a scan has marked."""

    unit: str
    type: str
    side: Side
    position: Position
    distance: float
    layer: str
    status: Literal["new", "moved", "existing", "lost"]
    mark_id: int
    reason: Literal["dead", "out_of_los"] | None = None


class ScanState(Record, frozen=True):
    """A player's scan."""

    player: str
    side: Side
    position: Position
    """From where the player last looked."""
    auto_refresh: bool
    targets: tuple[Target, ...]
    farps: tuple[str, ...]


class _ReconEvent(Event, frozen=True):
    player: str
    side: Side


class ReconScan(_ReconEvent, frozen=True):
    """A scan started, or was made again for a toggled layer."""

    position: Position
    targets: tuple[Target, ...]
    targets_by_layer: dict[str, tuple[Target, ...]]

    def describe(self) -> str:
        return f"{self.player} scans, and sees {_listed(self.targets) or 'nothing'}"


class ReconScanRefresh(_ReconEvent, frozen=True):
    """A scan was refreshed. `targets` are all that are in sight now."""

    targets: tuple[Target, ...]
    new_targets: tuple[Target, ...]
    moved_targets: tuple[Target, ...]
    lost_targets: tuple[Target, ...]

    def describe(self) -> str | None:
        news = {
            "sees {}": self.new_targets,
            "reports {} dead": tuple(each for each in self.lost_targets if each.reason == "dead"),
            "has lost sight of {}": tuple(each for each in self.lost_targets if each.reason != "dead"),
        }
        parts = [wording.format(_listed(targets)) for wording, targets in news.items() if targets]
        return f"{self.player} {'; '.join(parts)}" if parts else None


class ReconHideTargets(_ReconEvent, frozen=True):
    """A scan stopped. `marks` are the ids of all the marks removed."""

    marks: tuple[int, ...]
    targets: tuple[Target, ...]

    def describe(self) -> str:
        return f"{self.player} stops scanning"


class ReconAutoRefreshEnabled(_ReconEvent, frozen=True):
    """A scan now refreshes by itself."""


class ReconAutoRefreshDisabled(_ReconEvent, frozen=True):
    """A scan's marks are frozen."""


class ReconLayerToggled(_ReconEvent, frozen=True):
    """A player switched a layer on or off."""

    layer: str
    enabled: bool


class ReconFarpDetected(_ReconEvent, frozen=True):
    """An enemy FARP or FOB was seen for the first time."""

    unit: str
    position: Position

    def describe(self) -> str:
        return f"{self.player} sees the base {self.unit}"


class ReconFarpLost(_ReconEvent, frozen=True):
    """A marked FARP or FOB has died."""

    unit: str
    position: Position


def _listed(targets: tuple[Target, ...]) -> str:
    return first_few([target.unit for target in targets], 4)
