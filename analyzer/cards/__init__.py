"""Ranks, cards and shoes, and the kinds into which a game sorts the cards."""
