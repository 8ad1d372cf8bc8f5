"""Speech: `vad` cuts audio into chunks, `recognition` turns each into timed words, `segments` groups those into
sentences, and `diarisation` says who spoke.

Nothing is imported here, so that `catalogue` and `store` can be read without loading numpy.
"""
