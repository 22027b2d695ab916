"""Several hosts on a simulated network. It is a command and a class, not a plugin of any one host."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hardpoint_plugins.simulate.simulation import PeerPlan, Simulation

__all__ = ["PeerPlan", "Simulation"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """On first use, so that `hardpoint --help` can list the command without loading a host."""
        if name not in __all__:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        from hardpoint_plugins.simulate import simulation

        return getattr(simulation, name)
