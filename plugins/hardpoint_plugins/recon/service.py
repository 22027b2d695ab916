"""The `recon` service."""

from functools import partial

from hardpoint import Handle, HardpointError, PluginHandle, suggest
from hardpoint_plugins.recon.layers import ReconLayers
from hardpoint_plugins.recon.menu import ReconMenu
from hardpoint_plugins.recon.records import (
    LayerOptions,
    LayerState,
    ReconAutoRefreshDisabled,
    ReconAutoRefreshEnabled,
    ReconHideTargets,
    ReconLayerToggled,
    ReconSettings,
    ScanState,
)
from hardpoint_plugins.recon.refresher import Refresher
from hardpoint_plugins.recon.scan import Scan, Scanner
from hardpoint_plugins.ui import MessageOptions, Ui
from hardpoint_plugins.world import Name, Unit, World

MOST_PLAYERS_REMEMBERED = 10_000


class Recon:
    """Shows a player's side the enemies that the player's own aircraft can see. A scan belongs to its player.

    The name of any unit from a recording or a live game will do for a player's.
    """

    def __init__(self, hp: PluginHandle, world: World, ui: Ui, settings: ReconSettings) -> None:
        self._hp = hp
        self._world = world
        self._ui = ui
        self._scans: dict[str, Scan] = {}
        self._layers_on: dict[str, frozenset[str]] = {}
        self._layers = ReconLayers(hp, self._update_menus)
        self._scanner = Scanner(hp, world, ui, self._layers, settings)
        self._refresher = Refresher(self._scans, lambda scan: self._scanner.refresh(scan, self._on(scan.player)))
        self._menu = ReconMenu(ui, self.start, self.stop, self.toggle_layer)
        self._update_menus()
        hp.on("recon_scan", lambda event: self._scan_announced(event.player))
        hp.on("player_joined", lambda event: self._player_changed(event.player))
        hp.on("side_changed", lambda event: self._player_changed(event.player))
        hp.on("player_left", lambda event: self._player_changed(event.player))
        hp.on("unit_destroyed", lambda event: self._unit_died(event.unit))
        hp.on("round_started", lambda event: self._start_round())
        hp.admin.checkpoints.include(dict[str, frozenset[str]], lambda _: self._layers_on, self._put_back)

    def start(self, player: str) -> bool:
        """Scan, in place of any earlier scan, and refresh from then on. False if it is refused."""
        player = self._spelt(player)
        unit, settings = self._unit_of(player), self._scanner.settings
        altitude = unit.position.y - self._world.height(unit.position.x, unit.position.z)
        if not settings.enabled:
            self._tell(player, "Recon is switched off in this mission.")
            return False
        if altitude < settings.min_altitude:
            self._tell(
                player, f"Too low for recon: climb from {altitude:.0f} m to {settings.min_altitude:g} m above ground."
            )
            return False
        self._before_change(player)
        self._layers_on.setdefault(player, frozenset())
        if earlier := self._scans.get(player):
            self._erase(earlier)
        elif not self._on(player):
            self._tell(player, "Recon is on, but no layer is. Activate one in the RECON menu.")
        scan = self._scans[player] = Scan(player, unit.side, unit.name, unit.position)
        self._scanner.scan(scan, self._on(player))
        self._set_auto_refresh(scan, True)
        self._update_menu(player)
        return True

    def stop(self, player: str) -> bool:
        """Remove the player's marks, and keep their choice of layers. False if they have no scan."""
        player = self._spelt(player)
        if player not in self._scans:
            self._known(player)
            return False
        self._before_change(player)
        scan = self._scans.pop(player)
        marks = tuple(sorted(drawn.target.mark_id for drawn in (*scan.targets.values(), *scan.farps.values())))
        event = ReconHideTargets(player, scan.side, marks, scan.listed())
        self._erase(scan)
        self._hp.emit(event)
        self._update_menu(player)
        return True

    def toggle_layer(self, player: str, layer: str) -> bool:
        """Switch a layer, and scan again at once if a scan is active. Gives whether it is now on."""
        player = self._spelt(player)
        side, label = self._unit_of(player).side, self._layers.named(layer).label
        self._before_change(player)
        self._layers_on[player] = self._layers_on.get(player, frozenset()) ^ {layer}
        enabled = layer in self._layers_on[player]
        self._tell(player, f"Recon layer {label}: {'on' if enabled else 'off'}.")
        self._hp.emit(ReconLayerToggled(player, side, layer, enabled))
        if scan := self._scans.get(player):
            self._scanner.scan(scan, self._on(player))
        self._update_menu(player)
        return enabled

    def set_auto_refresh(self, player: str, on: bool) -> bool:
        """Off freezes the marks. False if the player has no scan."""
        player = self._spelt(player)
        self._unit_of(player)
        scan = self._scans.get(player)
        if scan and scan.auto_refresh != on:
            self._before_change(player)
            self._set_auto_refresh(scan, on)
        return scan is not None

    def active_scan(self, player: str) -> ScanState | None:
        """The player's scan, or nothing."""
        player = self._spelt(player)
        scan = self._scans.get(player)
        if scan is None:
            self._known(player)
            return None
        return ScanState(player, scan.side, scan.position, scan.auto_refresh, scan.listed(), tuple(scan.farps))

    def layers(self, player: str) -> tuple[LayerState, ...]:
        """Every layer in order, and whether the player has it on."""
        player = self._spelt(player)
        self._known(player)
        on = self._on(player)
        return tuple(LayerState(e.name, e.label, e.attribute, e.name in on) for e in self._layers.by_name.values())

    def add_layer(self, name: Name, options: LayerOptions) -> Handle:
        """Add a layer, which goes when your mod does."""
        return self._layers.add(name, options)

    # The plugin calls `_tick` and `_configure`. Their names keep them out of the service.

    def _tick(self) -> None:
        if self._scans:
            self._refresher.tick(self._hp.now(), self._scanner.settings.refresh_interval)

    def _scan_announced(self, player: str) -> None:
        if player in self._scans:
            self._scans[player].announced = True

    def _player_changed(self, player: str) -> None:
        unit, scan = self._world.player(player), self._scans.get(player)
        self._remember(player)
        # Events come in order, so a scan that has not been announced yet was started after this change.
        if scan and (unit is None or scan.announced):
            self.stop(player)
        self._update_menu(player)

    def _remember(self, player: str) -> None:
        """A choice of layers waits for its player's return, until too many others have come since."""
        self._layers_on[player] = self._layers_on.pop(player, frozenset())
        if len(self._layers_on) > MOST_PLAYERS_REMEMBERED:
            gone = (name for name in self._layers_on if name not in self._scans and not self._world.player(name))
            self._layers_on.pop(next(gone, ""), None)

    def _unit_died(self, name: str) -> None:
        if name in self._scans and not (self._world.player(name) or self._world.is_mirrored(name)):
            self.stop(name)
        for scan in self._scans.values():
            if name in scan.farps and scan.auto_refresh:
                self._scanner.lose_farp(scan, name)

    def _start_round(self) -> None:
        for player in [player for player, scan in self._scans.items() if scan.announced]:
            self.stop(player)
        self._layers_on = dict.fromkeys(self._layers_on, frozenset())
        self._update_menus()

    def _put_back(self, layers_on: dict[str, frozenset[str]]) -> None:
        """No `player_joined` comes for those who were there before a restart."""
        self._layers_on = layers_on
        self._update_menus()

    def _configure(self, settings: ReconSettings) -> None:
        self._scanner.settings = settings
        for player, scan in list(self._scans.items()):
            if settings.enabled:
                self._refresher.schedule(scan, self._hp.now(), settings.refresh_interval)
            else:
                self.stop(player)
        self._update_menus()

    def _on(self, player: str) -> frozenset[str]:
        return self._layers_on.get(player, frozenset()).intersection(self._layers.by_name)

    def _spelt(self, player: str) -> str:
        """As the game spells it, where names match in any case."""
        unit = self._world.player(player)
        return (unit and unit.player) or player

    def _unit_of(self, player: str) -> Unit:
        unit = self._world.player(player) or (self._world.is_mirrored(player) and self._world.unit(player))
        if not unit:
            raise HardpointError(f"there is no player '{player}'. {suggest(player, self._world.players())}")
        return unit

    def _known(self, player: str) -> None:
        """Asking about a player who has left is no mistake."""
        if player not in self._layers_on:
            self._unit_of(player)

    def _tell(self, player: str, text: str) -> None:
        self._ui.message(text, MessageOptions(player=player))

    def _erase(self, scan: Scan) -> None:
        self._scanner.erase(scan, scan.targets)
        self._scanner.erase(scan, scan.farps)

    def _set_auto_refresh(self, scan: Scan, on: bool) -> None:
        scan.auto_refresh = on
        self._refresher.schedule(scan, self._hp.now(), self._scanner.settings.refresh_interval)
        self._hp.emit((ReconAutoRefreshEnabled if on else ReconAutoRefreshDisabled)(scan.player, scan.side))

    def _before_change(self, player: str) -> None:
        """If a mod's start fails, the marks that it caused are undone, and so must the scan be."""
        scan = self._scans.get(player)
        self._hp.if_start_fails(partial(self._restore, player, scan and scan.copy(), self._layers_on.get(player)))
        self._refresher.finish(player)

    def _restore(self, player: str, scan: Scan | None, layers_on: frozenset[str] | None) -> None:
        self._scans.pop(player, None)
        if scan:
            self._scans[player] = scan
        self._layers_on[player] = layers_on or frozenset()

    def _update_menus(self) -> None:
        for player in self._world.players():
            self._update_menu(player)

    def _update_menu(self, player: str) -> None:
        self._hp.defer(partial(self._draw_menu, player))

    def _draw_menu(self, player: str) -> None:
        if self._scanner.settings.enabled and self._world.player(player):
            self._menu.show(player, player in self._scans, self.layers(player))
        else:
            self._menu.hide(player)
