"""What only Hardpoint's own maintainers run. None of it is installed."""
