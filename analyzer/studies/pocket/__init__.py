"""The best few sentences: `model` prices lines, `search` tries many, `regions` draws each."""
