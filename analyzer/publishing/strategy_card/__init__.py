"""Strategy cards to print: a page for a chart or a count, and a wallet card for a few lines.

Start with `card.py`, which decides what a card says. `chart_page.py` and `wallet.py` lay out the
two sorts of card, with the tools in `drawing.py`.
"""
