"""One runtime for each language."""
