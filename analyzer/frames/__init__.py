"""Cards in DataFrames, the formats of columns, and tables set as text, Markdown or HTML.

Start with `columns`, where a table declares how its columns are printed. `tabular` sets rows of
text as a table, `markup` gives Markdown and HTML, and `amounts` spells odds and money. `grid` lays
out a chart, `summaries` a result's headline figures, and `notebook` a strategy in a notebook.

`card_labels` is a card as a table holds it, `card_columns` a pandas column of those, and
`card_names` names the kinds of card.
"""
