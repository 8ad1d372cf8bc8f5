"""Finds the errors and warnings that a page reports, one entry for each message.

A program's output is known by its grammar or its icon, a form's message by its colour and place, and a value that
leaked from the code by its spelling. Text with no picture has only grammar and spelling to go by.
"""
