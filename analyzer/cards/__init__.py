"""Ranks, cards and shoes, and the kinds into which a game sorts the cards.

Start with ranks.py, card.py and shoe.py, which users see, and then kinds.py, which engines see.
spellings.py has the ways to write a card. typed.py reads cards as people give them, and labels.py
reads counts that are labelled with cards. probe.py catches a user's code that would miss a card by
looking up its text, with the help of stand_ins.py. noticing.py tells which code needs that.
"""
