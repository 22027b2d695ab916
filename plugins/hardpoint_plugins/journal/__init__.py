"""Decides whether and where a run is recorded, and keeps the journals within their room."""
