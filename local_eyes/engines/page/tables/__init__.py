"""Tables from placed lines and rules, for pictures and PDFs alike.

`ruled` and `aligned` find which lines are a table; `grid` gives it its columns, rows and cells.
"""
