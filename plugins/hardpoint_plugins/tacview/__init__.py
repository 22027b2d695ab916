"""Tacview: recordings and live feeds in, recordings and each side's picture out."""
