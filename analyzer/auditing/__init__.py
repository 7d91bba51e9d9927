"""The audit of real hands: a log is read, traced and priced, and then questions are put to it.

Start at `audit.py`, the public function, and `result.py`, which runs the stages in this order.
`reading/` turns a file or a DataFrame into the `Log` of `log.py`. `tracing.py` holds each round to
the rules, with `unseen.py` keeping the cards left. `pricing.py` values each hand and play.
`evidence/` gathers the statistics, `findings.py` puts them in words, and `page.py` writes the page.

The practice table shares the rest: `ledger.py` splits a net result into its causes,
`dealing_shoe.py` is the shoe on a table, and `dealing.py` writes a log of the hands dealt.
"""
