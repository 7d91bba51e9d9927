"""The statistical tests of an audit. Each sort of evidence has a class that `add`s priced rounds.

`bets.py` and `plays.py` look for counting, `foresight.py` for a sight of the next card, and
`luck.py` weighs the result. `ranks.py` and `favour.py` look for a faulty deal. Start at
`chance.py`, which says how a p-value is simulated. `card_values.py` says what each card is worth.
"""
