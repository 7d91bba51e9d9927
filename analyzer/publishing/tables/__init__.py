"""The project's own published tables, which `analyzer tables` writes to the folder `tables/`.

Start with `index.py`, which gathers every file. `card_sharks.py`, `catch_a_wave.py` and `family.py`
work out each game's figures, and `game_page.py` makes a page of them with that game's `.md.jinja`
template. `verdict.py` and `big_and_small.py` run the counting studies. `folder.py` writes or checks
the files, whose names are listed in `names.txt`. `published_strategies.py` finds a game's published
strategy for the command.
"""
