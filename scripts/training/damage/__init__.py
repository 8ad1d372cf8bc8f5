"""The network that sees damaged text."""
