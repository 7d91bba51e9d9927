"""Game protection: what a glimpsed card is worth, and how far play can move a return.

Whenever a card has been dealt and a choice follows, the player may learn something of the next
card. That *glimpse* parts the kinds of card into *groups*, and tells the player the card's group.

Take one call at even money on an 8, with a 2, a 9 and a king left. Each play's value is a sum over
the next card: Hi is worth (−1 + 1 + 1)/3, and Low (1 − 1 − 1)/3. Blind, the choice is worth 1/3.
One who sees paint has two groups. Over the 2 and the 9 both plays sum to 0, and over the king Hi
sums to 1/3, so paint is no help here. One who sees the card has three groups, each with a play that
sums to 1/3, and the choice is worth 1. So the value with a glimpse is the sum, over the groups, of
the largest of the plays' partial sums.

Read `sight`, and then `sums`, which is the paragraph above as code. `passes` carries that back
through a game, with `dealer` to price its tails by their first card. `threats` and `returns` have
the public calls.
"""
