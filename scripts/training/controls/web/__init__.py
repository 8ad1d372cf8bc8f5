"""Web pages with their truth, drawn in Chromium."""
