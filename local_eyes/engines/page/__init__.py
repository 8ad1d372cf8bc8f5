"""The one tree of a page, its reading order, and the ways to write it."""
