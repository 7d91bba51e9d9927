"""The rows of text that say where the hand stands, in its game's words, and where the shoe does."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from analyzer.auditing.dealing_shoe import DealingShoe
from analyzer.cards.card import DECK, JOKER, Card
from analyzer.frames.amounts import money, odds
from analyzer.practice.outlook import Prospect
from analyzer.practice.table import Table, to_the_cent
from analyzer.rules.game import Choose, Draw, after_card, shown, step_of
from analyzer.strategies.count import true_count
from analyzer.strategies.count_words import tags_in_words
from analyzer.support.wording import counted, percent

Row = tuple[str, str]  # a label and its text


def standing(table: Table) -> list[Row]:
    """How far the hand has come, what the bets still at stake may bring, and its side bets."""
    if not table.playing:
        return []
    rows = _stage(table)
    if table.at_stake:
        rows += [*_secured(table), _can_still_win(table)]
    return rows + [row for side in table.wagers[1:] for row in _side_bet(table, side)]


def _prospect(table: Table) -> tuple[Prospect, int]:
    """The prospect of the bets that the box in play has at stake, and their total."""
    return table.outlook.of(table.at_stake), sum(table.at_stake.values())


def _secured(table: Table) -> list[Row]:
    """The win that no play can lose, and any greater one that stopping now would bring."""
    (prospect, total), rows = _prospect(table), []
    if (least := prospect.least[table.choice]) >= 0:
        rows.append(("Secured", _paid(total * least)))
    plays = table.rules.flow.nodes[table.choice].plays
    stops = {play: prospect.stopping(table.after(play)) or Fraction(0) for play in plays}
    play = max(stops, key=stops.__getitem__)
    if stops[play] > max(least, Fraction(0)):
        rows.append((f"{play} brings", _paid(total * stops[play])))
    # Beside a wager that has been paid, "nothing yet" would be untrue.
    return rows if rows or table.result(table.turn) else [("Secured", "Nothing yet")]


def _can_still_win(table: Table) -> Row:
    """The most that can be won, with only such raises as the player can cover."""
    (prospect, total), main = _prospect(table), table.wagers[0]
    most = prospect.most[table.choice]
    if bet := table.at_stake.get(main):
        funds = table.on_spot(table.turn, main) + table.balance
        most = table.outlook.most_within(prospect, table.choice, funds / bet)
    return "Can still win", _paid(total * most) if most > 0 else "Nothing"


def _stage(table: Table) -> list[Row]:
    """How far the hand has come: the stage that the game declares, or else its cell in a chart."""
    choice = table.boxes[table.turn].step
    assert isinstance(choice, Choose)
    cell = zip(table.rules.layout.captions, choice.cell.values(), strict=True)
    rows = cell if choice.stage is None else choice.stage.items()
    return [(str(label), str(text)) for label, text in rows]


def _side_bet(table: Table, wager: str) -> list[Row]:
    """What the next card may win a side bet, unless that bet is decided already."""
    outlook, choice, stake = table.outlook, table.choice, table.at_stake.get(wager)
    if outlook.wagers[wager].decided(choice) is not None:
        return []
    nets = table.rules.nets[wager]
    pays = sorted({nets[n] for n in outlook.next_card_endings(choice) if nets[n] > 0})
    texts = [f"{odds(pay)} ({_paid(stake * pay) if stake else 'no bet'})" for pay in pays]
    return [(f"{table.labels.titles[wager]} pays now", " or ".join(texts))] if pays else []


def terms(table: Table, play: str) -> str:
    """What a play puts up, and what it brings the bets at stake where the rules fix that."""
    if not table.at_stake:
        return ""
    (prospect, total), after = _prospect(table), table.after(play)
    results = prospect.results(after)
    if both_sides := _if_right_and_if_wrong(table, after):
        brings = both_sides
    elif len(results) == 1:
        won = to_the_cent(total * results.pop())
        brings = f"{'Wins' if won > 0 else 'Loses'} {money(abs(won))}" if won else "Pushes"
    else:
        brings = _any_of(results, total)
    more = table.raise_for(play)
    return ": ".join(filter(None, [f"{money(more)} more" if more else "", brings]))


def _if_right_and_if_wrong(table: Table, call: int) -> str:
    """A line for what the player can stop with after a right call, and one for a wrong call.

    `call` is the node that draws the card. If the hand must go on either way, there are no lines.
    """
    flow, (prospect, total) = table.rules.flow, _prospect(table)
    draw = step_of(table.game, flow.nodes[call].state)
    if not isinstance(draw, Draw) or draw.right is None or draw.call:
        return ""
    sides: dict[str, set[int]] = {"right": set(), "wrong": set()}
    for card in (*DECK, JOKER) if flow.kinds.allow_jokers else DECK:
        side = "right" if draw.right(shown(draw, card)) else "wrong"
        sides[side].add(flow.node_of(after_card(draw, card)))
    lines = []
    for side, nodes in sides.items():
        stops = [stop for stop in map(prospect.stopping, nodes) if stop is not None]
        brings = _any_of(set(stops), total) if len(stops) == len(nodes) else "Play on"
        lines.append(f"{brings} if {side}" if nodes else f"Can't be {side}")
    return "" if all(line.startswith("Play on") for line in lines) else "\n".join(lines)


def _any_of(nets: Iterable[Fraction], bet: int) -> str:
    """What a bet wins at some nets: each amount if there are one or two, or else their range."""
    amounts = [_paid(bet * net) for net in sorted(nets, reverse=True)]
    return f"{amounts[-1]} to {amounts[0]}" if len(amounts) > 2 else " or ".join(amounts)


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
    return "Cut card out: the shoe has been shuffled." if is_new else ""


def own_edge(table: Table, wager: str) -> str:
    """One wager's edge before the deal, as shown under its pay table, or "" if it is hidden.

    Where plays bear on several bets, they are made for this one. In a game with no play to make,
    the edges are all that there is to choose by, so they are always shown.
    """
    is_side, choices = wager != table.wagers[0], table.rules.flow.choices
    if not table.shows_edge and choices:
        return ""
    is_moved = is_side and any(
        table.outlook.wagers[wager].decided(choice) is None for choice in choices
    )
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
