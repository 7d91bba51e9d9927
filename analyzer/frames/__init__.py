"""Cards in DataFrames, the formats of columns, and tables set as text, Markdown or HTML."""
