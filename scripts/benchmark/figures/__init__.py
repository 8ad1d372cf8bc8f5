"""Charts and diagrams with known contents, drawn by real libraries, and their scores."""
