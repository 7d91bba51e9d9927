"""Ranks and shoes."""
