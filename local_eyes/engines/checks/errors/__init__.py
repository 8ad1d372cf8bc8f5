"""Finds the errors and warnings that a page reports, one entry for each message.

A program's report is known by its grammar or its icon, a form's complaint by its colour and place, and a value that
leaked from the code by its spelling. Text with no picture has only grammar and spelling to go by.
"""
