"""GTK and Qt windows with their truth."""
