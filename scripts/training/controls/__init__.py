"""The control detector."""
