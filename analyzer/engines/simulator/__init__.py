"""The simulator deals real cards under a game's rules, the dealer's too. It takes no shortcut.

`dealing` is its interface, and picks one of two dealers. `by_hand` plays each round in Python,
through `Round`, which defines the order at the table. `compiled` turns the rules and the strategy
into tables, which `kernels` run in compiled loops.
"""

from analyzer.engines.simulator.by_hand import CountedShoe, Tally, play_round
from analyzer.engines.simulator.dealing import BLOCK, deal, stream

__all__ = ["BLOCK", "CountedShoe", "Tally", "deal", "play_round", "stream"]
