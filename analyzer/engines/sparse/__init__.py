"""The sparse engine: the recursion's answers, paying only for what can happen and still matters.

The lattice pairs every state with every set of cards. In a long game nearly all such pairs can't
happen: no blackjack hand of five tens has a total of 12. This engine lists the real `positions`,
and works them as arrays. Two things keep them few once the last choice is made:

- `merging` counts as one kind the cards that no later draw tells apart.
- `deals` prices a dealer's draws from a list that is made once for the rules.

`engine` puts them together, and `limit` says why a game is too large.
"""

from analyzer.engines.sparse.engine import SparseEngine
from analyzer.engines.sparse.positions import within

__all__ = ["SparseEngine", "within"]
