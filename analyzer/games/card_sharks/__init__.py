"""Card Sharks: its rules, its published strategy, and the design of its Tie bet.

Start with `rules.py`. `published.py` has the strategy and figures from elsewhere. `tie_table.py`
designs pay tables for the Tie bet, by the search in `tie_search.py`.
"""
