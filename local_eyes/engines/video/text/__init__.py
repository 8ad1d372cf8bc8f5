"""Video text spotting: which lines are on screen, and from when to when.

`spotter` runs the loop. For each sample, `change_detection` proposes regions with new text, `recognition` reads them,
and `tracker` assigns each line to a `track`. `onset` dates a new line, and `events` groups the finished tracks.
"""
