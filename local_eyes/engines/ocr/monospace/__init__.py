"""Code and terminals: measuring their grid, and reading it cell by cell."""
