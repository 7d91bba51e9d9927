"""The rows of text that say where the hand stands, in its game's words, and where the shoe does."""

from fractions import Fraction

import numpy as np

from analyzer.auditing.dealing_shoe import DealingShoe
from analyzer.cards.card import DECK, JOKER, Card
from analyzer.frames.amounts import money, odds
from analyzer.practice.table import Table, to_the_cent
from analyzer.rules.game import Choose, Draw, after_card, shown, step_of
from analyzer.strategies.count import true_count
from analyzer.strategies.count_words import tags_in_words
from analyzer.support.wording import counted, percent

Row = tuple[str, str]  # a label and its text


def standing(table: Table) -> list[Row]:
    """How far the hand has come, what its main bet is sure of and may win, and its side bets."""
    if not table.playing:
        return []
    outlook, choice, stakes = table.outlook, table.choice, table.stakes(table.turn)
    main, *sides = table.wagers
    rows = _stage(table)
    if bet := stakes.get(main):
        least, stopping = outlook.least[main][choice], outlook.stopping(choice)
        secured, most = least if stopping is None else stopping, outlook.most[main][choice]
        rows += [
            ("Secured", _paid(bet * secured) if secured >= 0 else "Nothing yet"),
            ("Can still win", _paid(bet * most) if most > 0 else "Nothing"),
        ]
    return rows + [row for side in sides for row in _side_bet(table, side, stakes.get(side, 0))]


def _stage(table: Table) -> list[Row]:
    """How far the hand has come: the stage that the game declares, or else its cell in a chart."""
    choice = table.boxes[table.turn].step
    assert isinstance(choice, Choose)
    cell = zip(table.rules.layout.captions, choice.cell.values(), strict=True)
    rows = cell if choice.stage is None else choice.stage.items()
    return [(str(label), str(text)) for label, text in rows]


def _side_bet(table: Table, wager: str, stake: int) -> list[Row]:
    """A side bet's result if that is known already, and otherwise what the next card may win it."""
    outlook, choice, name = table.outlook, table.choice, table.labels.titles[wager]
    if not outlook.is_open(wager, choice):
        return [(f"{name} bet", _paid(stake * outlook.most[wager][choice]))] if stake else []
    nets = table.rules.nets[wager]
    pays = sorted({nets[n] for n in outlook.next_card_endings(choice) if nets[n] > 0})
    texts = [f"{odds(pay)} ({_paid(stake * pay) if stake else 'no bet'})" for pay in pays]
    return [(f"{name} pays now", " or ".join(texts))] if pays else []


def terms(table: Table, play: str) -> str:
    """What a play puts up, and what it brings the main bet where the rules fix that."""
    outlook, after = table.outlook, table.after(play)
    main, stakes = table.wagers[0], table.stakes(table.turn)
    if not (bet := stakes.get(main)):
        return ""
    results = [bet * net for net in outlook.results(after)]
    if if_right := _if_right(table, play, bet):
        brings = if_right
    elif len(results) == 1:
        won = to_the_cent(results[0])
        brings = f"{'Wins' if won > 0 else 'Loses'} {money(abs(won))}" if won else "Pushes"
    elif len(results) > 2:
        brings = f"{_paid(results[-1])} to {_paid(results[0])}"
    else:
        brings = " or ".join(map(_paid, results))
    # A play that ends the hand also decides any side bet that is still open.
    if table.rules.flow.nodes[after].ending is not None:
        for side, stake in stakes.items():
            if side != main and outlook.is_open(side, table.choice):
                brings += (
                    f", {table.labels.titles[side]} {_paid(stake * outlook.most[side][after])}"
                )
    more = table.raise_for(play)
    return ": ".join(filter(None, [f"{money(more)} more" if more else "", brings]))


def _if_right(table: Table, play: str, bet: int) -> str:
    """What a call lets the player stop with, if that is the same on each card that it wins on."""
    flow = table.rules.flow
    node = flow.nodes[table.after(play)]
    draw = step_of(table.game, node.state)
    if not isinstance(draw, Draw) or draw.right is None:
        return ""
    cards = (*DECK, JOKER) if flow.kinds.allow_jokers else DECK
    onward = [after_card(draw, card) for card in cards if draw.right(shown(draw, card))]
    amounts = {table.outlook.stopping(flow.node_of(state)) for state in onward}
    match list(amounts):
        case []:
            return "Can't be right"
        case [Fraction() as amount]:
            return f"{_paid(bet * amount)} if right"
    return ""


def _paid(amount: Fraction) -> str:
    return money(to_the_cent(amount), signed=True)


def shoe_notes(table: Table) -> list[Row]:
    """How far the shoe is dealt and, if the player has asked, its edge and its count."""
    rows = _depth(table.dealing)
    if table.shows_edge:
        rows += _edges(table)
        if table.tags:
            rows += _count(table, table.tags)
    return rows


def _depth(shoe: DealingShoe) -> list[Row]:
    """The rows that say how many cards are left, where the cut card is and when it was shuffled."""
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


def shuffle_notice(table: Table) -> str:
    """The news of a shuffle, from the round that reached the cut card to the next deal, or ""."""
    shoe = table.dealing
    is_new = shoe.cut and shoe.last_shoe and not shoe.gone
    return "The cut card came out, and the shoe has been shuffled." if is_new else ""


def own_edge(table: Table, wager: str) -> str:
    """One wager's edge before the deal, as shown under its pay table, or "" if it is hidden.

    Where plays bear on several bets, they are made for this one. In a game with no play to make,
    the edges are all that there is to choose by, so they are always shown.
    """
    is_side, choices = wager != table.wagers[0], table.rules.flow.choices
    if not table.shows_edge and choices:
        return ""
    is_moved = is_side and any(table.outlook.is_open(wager, choice) for choice in choices)
    return f"Edge: {_edge(table, {wager})}{', if you play for it alone' if is_moved else ''}"


def _edges(table: Table) -> list[Row]:
    """The rows that give the edge of each bet that may stand alone, and of each other side bet."""
    main, *sides = table.wagers
    alone = [side for side in sides if table.rules.wagers[side].alone]
    bets = {f"Edge on {table.labels.titles[wager]}": {wager} for wager in (main, *alone)}
    if not alone:
        bets = {"Edge before the bet": {main}}
    bets |= {
        f"With an equal {table.labels.titles[s]} bet": {main, s} for s in sides if s not in alone
    }
    return [(label, _edge(table, wagers)) for label, wagers in bets.items()]


def _edge(table: Table, wagers: set[str]) -> str:
    """The edge of equal bets on some wagers under best play, as a share of their total, in words.

    During a hand it stays what it was before the deal. Until the player asks for it, it is a fresh
    shoe's, so as not to give the count away.
    """
    stakes = tuple(int(wager in wagers) for wager in table.wagers)
    shoe = table.dealing.before_hand if table.shows_edge else table.shoe
    ev = table.coach.worth(shoe, stakes) / len(wagers)
    side = "Player" if ev > 0 else "House"
    return f"{side} {percent(abs(ev), 2)}" if round(ev, 4) else "Even"


def _count(table: Table, tags: tuple[float, ...]) -> list[Row]:
    """The rows that give the count of every card shown since the shuffle, this hand's included."""
    shoe = table.dealing
    true = float(true_count(tags, np.array(shoe.left().counts)))
    rows = [
        ("Count", tags_in_words(tags)[0].removeprefix("Count ").removesuffix(".")),
        ("Running count", _running(tags, shoe.gone)),
        ("True count", _signed(true, 1)),
    ]
    if shuffle_notice(table):
        rows.append(("Before the shuffle", _running(tags, shoe.last_shoe)))
    return rows


def _running(tags: tuple[float, ...], cards: list[Card]) -> str:
    count = sum(tags[card.rank - 2] for card in cards if not card.is_joker)
    return _signed(count, 1 if count % 1 else 0)


def _signed(count: float, places: int) -> str:
    return f"{count:+.{places}f}".replace("-", "−") if round(count, places) else "0"
