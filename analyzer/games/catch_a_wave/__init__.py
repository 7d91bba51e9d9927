"""Catch a Wave: its rules, and its dealer in closed form.

Start with `rules.py`, whose pays `wording.py` puts in words. `dealer/` prices the dealer's hand,
`boxes.py` finds the edge of each of several boxes, and `published.py` has figures from elsewhere.
"""
