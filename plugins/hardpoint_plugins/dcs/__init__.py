"""DCS World: its mission files as world sources."""
