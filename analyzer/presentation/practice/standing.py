"""Where a hand stands, in its game's own words."""

import re
from collections.abc import Iterable

from analyzer.cards.ranks import Rank
from analyzer.presentation.formats import odds
from analyzer.presentation.practice.coach import Stakes
from analyzer.presentation.practice.money import money
from analyzer.presentation.practice.outlook import Outlook
from analyzer.results.summary import bet_title, wager_words

Row = tuple[str, str]  # a label and its text


def standing(outlook: Outlook, choice: int, stakes: Stakes) -> list[Row]:
    """How far the hand has come, what its main bet is sure of and may win, and its side bets."""
    main, *sides = outlook.rules.wagers
    secured, most = (stakes[main] * by[main][choice] for by in (outlook.secured, outlook.most))
    return [
        *_stage(outlook, choice),
        *_cell(outlook, choice),
        ("Secured", money(secured, True) if secured >= 0 else "Nothing yet"),
        ("Can still win", money(most, True) if most > 0 else "Nothing"),
        *(row for side in sides for row in _side_bet(outlook, choice, side, stakes.get(side, 0))),
    ]


def _stage(outlook: Outlook, choice: int) -> list[Row]:
    """A game has stages if it gathers outcomes under numbered lines, as in "Ends in level 2"."""
    rules = outlook.rules
    lines = rules.wagers[rules.main].lines
    gathered = {outcome: line for outcome, line in lines.items() if line != outcome}
    outcomes = (rules.flow.endings[n].outcome for n in outlook.next_card_endings(choice))
    here = {gathered[outcome] for outcome in outcomes if outcome in gathered}
    row = _numbered(here.pop(), gathered.values()) if len(here) == 1 else None
    return [row] if row else []


def _cell(outlook: Outlook, choice: int) -> list[Row]:
    """The hand's cell in a chart, but for its cards, which lie on the table."""
    layout, cell = outlook.rules.layout, outlook.flow.nodes[choice].cell
    rows = []
    for caption, labels, label in zip(layout.captions, layout.labels, cell, strict=True):
        is_card = any(isinstance(each, Rank) for each in labels)
        # A word among numbers, such as "any", says that the field has no bearing here.
        is_blank = isinstance(label, str) and any(isinstance(each, int) for each in labels)
        if not is_card and not is_blank:
            rows.append(_numbered(str(label), map(str, labels)) or (caption, str(label)))
    return rows


def _numbered(name: str, names: Iterable[str]) -> Row | None:
    """One of a numbered run of names, as a row.

    >>> _numbered("Call 2", ["Switch 1", "Call 1", "Call 2", "Call 3"])
    ('Call', '2 of 3')
    """
    words, _, number = name.rpartition(" ")
    if not words.strip() or not number.isdecimal():
        return None
    run = (re.fullmatch(rf"{re.escape(words)} (\d+)", other) for other in names)
    last = max(int(match[1]) for match in run if match)
    return words.split()[-1].capitalize(), f"{number} of {last}"


def _side_bet(outlook: Outlook, choice: int, wager: str, stake: int) -> list[Row]:
    """Its result if that is known already, and otherwise what the next card may win it."""
    secured, nets = outlook.secured[wager][choice], outlook.rules.nets[wager]
    if secured == outlook.most[wager][choice]:
        return [(bet_title(wager), money(stake * secured, True))] if stake else []
    pays = sorted({nets[n] for n in outlook.next_card_endings(choice) if nets[n] > 0})
    texts = [f"{odds(pay)} ({money(stake * pay, True) if stake else 'no bet'})" for pay in pays]
    return [(f"{wager_words(wager).capitalize()} pays now", " or ".join(texts))] if pays else []
