"""The small process that `hardpoint run` keeps beside the host. It knows nothing of missions."""
