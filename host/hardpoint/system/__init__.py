"""What differs between operating systems. It knows nothing of the host."""
