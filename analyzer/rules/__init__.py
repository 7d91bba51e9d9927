"""The language in which games are written, and its compiler. The games themselves are in games/.

Start with game.py, in which a game draws, chooses or settles, and then flow.py, the compiled form.

- A game is written with game.py, pays.py, shortcut.py and parameters/.
- compiling.py makes its flow. exploring.py finds the states, and identity.py says when two are the
  same. checking.py and hidden.py refuse faulty rules. snapshot.py tells when to compile again.
- rulebook.py joins the flow to the wagers, and is what the rest of the library is handed.
- layout.py, words.py and heading.py name a game's cells, its plays and the game itself.
- round.py deals a round card by card, and hands.py works out the plays of a typed hand.
"""
