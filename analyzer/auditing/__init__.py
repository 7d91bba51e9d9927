"""The audit of real hands: a log is read, traced and priced, and then questions are put to it.

Start at `audit.py`, the public function, and `result.py`, which runs the stages in this order.
`reading/` turns a file or a DataFrame into the `Log` of `log.py`, and `other_meanings.py` refuses
one that is of another kind. `tracing.py` holds each round to the rules, with the help of
`unseen.py` for the cards left, `order.py`, `dealers_hand.py` and `payouts.py`. `pricing.py` values
each hand and play, and `accounts.py` keeps the books. `inquiry.py` gathers each patron's
`evidence/`, `verdicts.py` says what it is enough for, and `findings.py` and `notes.py` put it in
words. `page.py` writes the page, with the tables of `listings.py`.

The practice table shares the rest: `ledger.py` splits a net result into its causes,
`dealing_shoe.py` is the shoe on a table, and `dealing.py` writes a log of the hands dealt.
"""
