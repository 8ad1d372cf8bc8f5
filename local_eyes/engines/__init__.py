"""Measurement. Engines take arrays and return plain values; they know nothing of tools, settings or models."""

# Raise this whenever the same media would give another result: older cache entries are then made again.
ENGINES_VERSION = 4
