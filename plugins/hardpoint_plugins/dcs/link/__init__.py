"""What a live DCS adds to the bridge."""
