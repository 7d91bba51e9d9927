"""A game's parameters: how they are declared, found by their paths, and read as their types.

Start with values.py, which sees the parameters as a tree. slots.py knows the type at each place in
that tree, and converting.py reads a value as that type. fields.py has it done whenever a game is
made, and paths.py finds or changes a parameter by its path.
"""
