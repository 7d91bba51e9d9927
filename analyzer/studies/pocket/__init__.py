"""The search for the best strategy of a few sentences.

Start with `finding`, which has the public calls. `search` tries many sets of lines, `regions` picks
the cells of each line, `model` prices them quickly, and `tidying` simplifies the winners.
"""
