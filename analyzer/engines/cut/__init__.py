"""The cut engine: a tail that has no shortcut and is too long to walk, priced with a proven error.

The tail is dealt properly until so many cards are gone from the shoe, the player's included. That
number is the *cut*. From there each card is put back, which takes only a small linear system.

Say that the dealer draws until she has an ace, and that 2 aces and 2 kings are left at the cut.
With cards put back she needs a second draw half the time, a third a quarter of the time, and so
on. The two ways of dealing give the same hand unless one physical card comes twice. If she makes T
draws from N cards, there are T(T − 1)/2 pairs of draws, and each pair is the same card once in N.
Here the mean number of pairs is 2, so the hands differ with a chance of at most 2/4. Her value is
then wrong by at most half the span of her pays. With 400 cards left, it is one part in 200.

That bound goes back through the game beside the value: a mean at a draw, and the largest at a
choice. So it holds for every strategy. Few hands last until a late cut, which makes the bound
small, and the cut is raised until it is small enough.

Read `put_back`, then `blocks` and `tails`. `engine` picks the cut, and leaves the rest of the hand
to the lattice or the sparse engine.
"""

from analyzer.engines.cut.engine import CutEngine

__all__ = ["CutEngine"]
