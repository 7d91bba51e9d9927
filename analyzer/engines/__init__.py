"""The solvers and the simulator. They read a game's flow, and know no game by name.

`recursion.py` is the definition of best play: start there. `lattice/` finds the same answers fast
for short hands, and `sparse/` for long ones. `cut/` prices a tail that is too long to walk.
`simulator/` deals real cards. `engine.py` says what a solver does, and `player.py` what each engine
asks of a strategy. `picking.py` picks the solver, `pricing.py` prices many shoes, and `possible.py`
finds the most that can be won.
"""
