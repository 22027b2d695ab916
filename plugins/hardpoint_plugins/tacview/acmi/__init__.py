"""The ACMI 2.x text format. Nothing here knows the host."""
