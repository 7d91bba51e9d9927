"""Ways to play: a chart, a chart with a count, a solution, or a function."""
