"""Reading a log of hands from a DataFrame or a file.

Start at `read_log` in `rows.py`. It has `table.py` find the header and the rows below it,
`columns.py` say which column is which, and `cells.py` read each cell.
"""
