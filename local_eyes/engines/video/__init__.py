"""A video's timeline from its frames: scene changes (`shots`), timed text (`text`) and user input (`steps`)."""
