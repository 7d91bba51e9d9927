"""The questions about one game and shoe, and the figures and tables that answer them."""
