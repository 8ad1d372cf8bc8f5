"""Steps to reproduce: what the person did in a screen recording.

`activity` logs the pointer (`pointer`) and the changes in every sample. `text_entry` and `click_evidence` find the
candidate actions in that log. Only the frames around those are parsed (`parsing`), so that `clicks` can name the
control that was hit (`hit_testing`). `actions` puts it all in order.
"""
