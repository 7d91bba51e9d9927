"""The math report, as an HTML page and as a workbook.

Start with `contents.py`, which works out what both of them say. `page.py` fills `page.html` with
that, and `workbook.py` writes it as sheets. `recipe.py` writes the code that remakes a report, and
`same_play.py` tells the workbook which changes of pay leave best play as it is.
"""
