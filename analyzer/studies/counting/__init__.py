"""Whether a game can be counted. Shoes are dealt down, and each round is priced before it is dealt.

Start with `study`, which runs a study and gives its tables. `dealing` deals one shoe, and `betting`
turns prices into winnings. `removal` gives the effects of removal.

`system` fits a count that a person can keep, with the help of `tags` and `deviations`.

`store` keeps the shoes, in the file that `database` reads and writes. `fingerprint` ties that file
to its game, `additions` saves what a user has added to it, and `format_1` checks old files.
"""
