"""Several hosts on a simulated network. It is a command and a class, not a plugin of any one host."""

from typing import TYPE_CHECKING

from hardpoint_plugins import _on_first_use

if TYPE_CHECKING:
    from hardpoint_plugins.simulate.simulation import PeerPlan, Simulation

__all__ = ["PeerPlan", "Simulation"]

if not TYPE_CHECKING:
    __getattr__ = _on_first_use(__name__, PeerPlan="simulation", Simulation="simulation")
