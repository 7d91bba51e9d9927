"""Card Sharks: its rules, its published strategy, and the design of its Tie bet."""
