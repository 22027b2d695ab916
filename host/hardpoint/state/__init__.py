"""`hp.state` as bytes, and back. The same bytes carry it over a reload and over a restart, in either language."""
