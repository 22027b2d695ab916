"""The parts of a host that know neither files nor languages."""
