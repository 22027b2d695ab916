"""Systems, their components, and the components that other mods add."""
