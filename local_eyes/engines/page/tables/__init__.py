"""Tables from placed lines and rules, for pictures and PDFs alike.

`ruled` and `aligned` find which lines are a table, and `validation` rejects what only looks like one.
`grid` builds it from its `columns`, `cells` and `records`. `terminal` reads tables that are made of characters.
"""
