"""Reading the sentences in a strategy's file.

Start with `rows.py`, which turns a sheet's rows into lines of text. `pocket.py` and `count.py` read
those lines as a pocket strategy or a count. Any other text is a note, and `notes.py` refuses a note
that could change the play.
"""
