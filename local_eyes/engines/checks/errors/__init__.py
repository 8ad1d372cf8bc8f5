"""Finds the errors and warnings that a page reports."""
