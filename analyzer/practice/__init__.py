"""The practice table. The rules and the money stay in Python; the page only draws.

Start at `table.py`, which holds the chips, the bets and the hand in play. It asks `coach.py` what
plays are worth, `outlook.py` what may yet come of a hand, and `labels.py` for the words on the
felt. `view.py` and `standing.py` turn it into plain data, which `table.js` and `table.css` draw.

`session.py` takes the page's actions and returns views. They travel by `widget.py` in a notebook,
and by `server.py` and `host.html` for `analyzer play`.
"""
