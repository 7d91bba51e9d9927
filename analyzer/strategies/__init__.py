"""Ways to play: a chart, a chart with a count, a few sentences, a solution, or a function.

Each names plays in the game's own words. Beside each stands its `Player`, which answers an engine.
"""
