"""Questions that take many solves: checking a game, designing it, and counting it.

Start with `compare`, which solves a grid of rules and shoes. `pays` finds the pay for an edge and
the EV's formula, with the help of `pairing`. `check` holds the engines to each other. `risk/`
follows a bankroll, `pocket/` finds the best few sentences, `counting/` measures what a counter
wins, and `protection/` what a glimpsed card is worth. `workers` spreads such work over processes.
"""
