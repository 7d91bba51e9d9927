"""Reading a log of hands from a DataFrame or a file."""
