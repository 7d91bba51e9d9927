"""Plumbing that knows nothing of cards: argument checks, compilation, progress, safe writes."""
