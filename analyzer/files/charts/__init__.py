"""Charts as files: writing ours, and reading those that people lay out for themselves.

`writing.py` writes a chart. To follow how one is read, start with `reading.py`. It uses `words.py`
for what a cell's text means, `tables.py` to find the header, `rows.py` to read the plays, and
`signs.py` to judge the notes. `markdown.py` makes a sheet of a Markdown page.
"""
