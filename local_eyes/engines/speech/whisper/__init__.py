"""Whisper on CTranslate2.

`inference` runs the model, with `tokenizer` for its text and `language` for which languages to decode in.
`recogniser` batches the chunks, and decodes again those that `checks` finds faulty. `convert` makes the model's files.
"""
