"""What many hands do to a bankroll, from one hand's distribution. All in floating point."""

from analyzer.studies.risk.risk import Risk as Risk
