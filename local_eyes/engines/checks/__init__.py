"""Checks on a page that has been read: its errors, its layout faults, and how it differs from another."""
