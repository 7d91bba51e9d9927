"""The questions about one game and shoe, and the figures and tables that answer them.

Start with `solving`, which has `solve` and `evaluate`, and with `result`, which is what they give.
`simulation` deals hands, `batch` solves many shoes, `advice` values the plays of one hand,
`simple_chart` finds the best plain chart, and `errors` prices a chart's wrong cells.

A result draws on `figures` and `digits` for its numbers, on `summary` to show itself, and on
`tables`, `openings` and `liability` for its DataFrames.
"""
