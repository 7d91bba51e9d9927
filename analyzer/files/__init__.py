"""What users save and load: rules as TOML, and strategies as text, CSV or XLSX.

Start with `rules.py` or `strategies.py`, which hold the public calls. To read a strategy,
`opening.py` turns a file into the sheets of `sheets.py`, by way of `text.py`, `csv_files.py` and
`xlsx_files.py`. Then `charts/` reads its chart, and `sentences/` reads its sentences and checks its
notes.
"""
