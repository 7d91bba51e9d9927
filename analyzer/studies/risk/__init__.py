"""What many hands do to a bankroll, worked out in floats from one hand's distribution.

Start with `risk`, which has the questions. `totals` finds the net result of many hands, `ruin` the
risk of ruin, and `sampling` simulates what neither can compute. All three build on `walk`.
"""

from analyzer.studies.risk.risk import Risk as Risk
