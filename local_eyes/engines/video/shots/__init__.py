"""Shot boundary detection on thumbnails: cuts, fades and dissolves in footage, and page changes on a screen.

`difference` measures two frames, `transitions` classifies a window of frames, and `detector` slides that window.
"""
