"""Things to hand over: reports, strategy cards, plots, and tables set for a page.

Start with `report/` for the math report and its workbook, `strategy_card/` for printed cards, or
`plots.py`. `markdown_and_html.py` sets any table or strategy as Markdown or HTML, with
`passages.py` to lay a strategy out. `tables/` writes the project's own published tables.
`figures.py` and `destination.py` serve several of these.
"""
