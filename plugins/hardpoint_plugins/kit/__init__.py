"""The mod author's kit: scaffolding, testing and editor support."""
