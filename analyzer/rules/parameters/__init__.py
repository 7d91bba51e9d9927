"""A game's parameters: how they are declared, found by their paths, and read as their types."""
