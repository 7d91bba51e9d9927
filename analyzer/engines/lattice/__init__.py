"""The lattice engine: the recursion's answers, found for all positions at once.

The recursion asks for one position at a time. Here positions are grouped by how many cards are
gone, and each group is worked as whole arrays. Each word has one meaning throughout the folder:

- A *set* is some cards gone from the shoe, order aside.
- A *layer* is all the sets of one size, its *depth*. A *column* is a set's index in its layer.
- An *entry* is a way into a layer: the kind of the card just dealt, and the node that it led to.
- A *program* is one layer's rules, as a list of *operations*. Each has a value for every column.
- A *part* is a piece of the game that can be solved by itself.
- A *sweep* is a game's programs, laid over one shoe's layers.
- A *place* is a node in one layer of one part.
- A *playbook* has the play made at each choice, in each column.

Read `layers`, `program` and `sweep`, and then the two passes: `backward` finds the playbook, and
`forward` follows it to the endings. `referee` keeps play exact beside a shortcut. `engine` puts
them together. The rest is for speed alone: `assembly`, `folding`, `stages` and `floats` are the
backward pass again, compiled; `doubts` proves ties for the referee; `polynomial` prices a fixed
chart; and `kept` looks up the value of a play.
"""

from analyzer.engines.lattice.engine import LatticeEngine

__all__ = ["LatticeEngine"]
