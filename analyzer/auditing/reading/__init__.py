"""Reading a log of hands from a DataFrame or a file.

Start at `read_log` in `rows.py`, which takes these steps in turn.

- `table.py` finds the header and the rows below it, by the spellings in `headings.py`.
- `columns.py` says which column is which, and `doubts.py` refuses an unread one that might matter.
- `reader.py` reads each column, with `cells.py`, `labels.py`, `times.py` and `wagers.py`.
- `full_shoe.py` settles which shoe the log was dealt from.
- `rounds.py` gathers the rows into rounds and shoes, and `order.py` puts those in playing order.
- `notes.py` says what was read and what was assumed.
"""
