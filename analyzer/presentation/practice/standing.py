"""Where the hand stands, in its game's own words, and where the shoe does."""

import re
from collections.abc import Iterable

import numpy as np

from analyzer.cards.ranks import Rank
from analyzer.presentation.formats import money, odds
from analyzer.presentation.practice.outlook import Outlook
from analyzer.presentation.practice.table import Table
from analyzer.results.summary import bet_title, wager_words
from analyzer.strategies.count import true_count
from analyzer.strategies.count_words import tags_in_words
from analyzer.studies.dealing_shoe import DealingShoe
from analyzer.support.wording import counted, percent

Row = tuple[str, str]  # a label and its text


def standing(table: Table) -> list[Row]:
    """How far the hand has come, what its main bet is sure of and may win, and its side bets."""
    if not table.playing:
        return []
    outlook, choice, stakes = table.outlook, table.choice, table.stakes(table.turn)
    main, *sides = table.wagers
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


def shoe_notes(table: Table) -> list[Row]:
    """How far the shoe is dealt and, if the player has asked, its edge and its count."""
    rows = _depth(table.dealing)
    if table.shows_edge:
        rows += _edges(table)
        if table.tags:
            rows += _count(table.dealing, table.tags)
    return rows


def _depth(shoe: DealingShoe) -> list[Row]:
    if shoe.full.is_infinite:
        return [("Shoe", "Every card is put back")]
    left = ("Cards left", f"{shoe.left().size:,}")
    if not shoe.cut:
        return [left, ("Shuffled", "Before every hand")]
    if shoe.hands:
        shuffled = f"{counted(shoe.hands, 'hand')} ago"
    else:
        shuffled = "Before this hand" if shoe.gone else "Just now"
    to_cut = shoe.cut - len(shoe.gone)
    cut = f"In {counted(to_cut, 'card')}" if to_cut > 0 else "Out: this is the last hand"
    return [left, ("Cut card", cut), ("Shuffled", shuffled)]


def _edges(table: Table) -> list[Row]:
    """Under best play, as a share of the money bet. During a hand, as it was before the deal."""
    main, *sides = table.wagers
    bets = {"Edge before the bet": {main}}
    bets |= {f"With an equal {wager_words(side)} bet": {main, side} for side in sides}
    stakes = {label: tuple(int(name in bets[label]) for name in table.wagers) for label in bets}
    return [
        (label, _edge(table.coach.worth(table.dealing.before_hand, each) / sum(each)))
        for label, each in stakes.items()
    ]


def _count(shoe: DealingShoe, tags: tuple[float, ...]) -> list[Row]:
    """Over every card shown since the shuffle, those of the hand in play too."""
    running = sum(tags[card.rank - 2] for card in shoe.gone if not card.is_joker)
    true = float(true_count(tags, np.array(shoe.left().counts)))
    return [
        ("Count", tags_in_words(tags)[0].removeprefix("Count ").removesuffix(".")),
        ("Running count", _signed(running, 1 if running % 1 else 0)),
        ("True count", _signed(true, 1)),
    ]


def _edge(ev: float) -> str:
    side = "Player" if ev > 0 else "House"
    return f"{side} {percent(abs(ev), 2)}" if round(ev, 4) else "Even"


def _signed(count: float, places: int) -> str:
    return f"{count:+.{places}f}".replace("-", "−") if round(count, places) else "0"
