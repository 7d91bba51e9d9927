"""The best few sentences: a quick `model` prices lines, `search` tries many, `boxes` draws each."""
