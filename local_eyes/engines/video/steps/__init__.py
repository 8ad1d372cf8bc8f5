"""Steps to reproduce: what the person did in a screen recording.

`activity` follows the pointer and notes what changes. `keystrokes` and `reactions` find the moments that matter there,
and only those frames are read, to name what was typed into or clicked.
"""
