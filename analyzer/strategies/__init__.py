"""Ways to play: a chart, a chart with a count, a few sentences, a solution, or a function.

Each strategy names plays in the game's own words. Beside each stands its `Player`, which answers an
engine. Start with `chart`. The others are `count`, `pocket`, `solved` and `function`, and `players`
finds the player for any of them.

`sentences` and `count_words` put strategies into words and read them back. `habits` prices a game's
own rules of thumb, and `worth` says whether a game has a strategy worth learning.
"""
