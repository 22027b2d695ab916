"""How simulated units detect, choose and fire at their targets."""
