"""`hardpoint check`: every problem at once, where a run stops at the first."""
