"""Speech: `voice` cuts sound into passages, a recogniser turns each into words, `segments` into lines, and `speakers`
says who spoke.

Nothing is imported here, so that `catalogue` and `store` can be read without loading numpy.
"""
