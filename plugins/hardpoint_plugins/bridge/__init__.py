"""The bridge protocol, which every live game speaks."""
