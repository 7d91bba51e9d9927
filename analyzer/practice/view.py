"""The table as plain data, for the page to draw. Every control carries the action that it sends."""

from fractions import Fraction
from typing import Any

from analyzer.cards.card import Card
from analyzer.frames.amounts import money
from analyzer.practice.standing import (
    own_edge,
    shoe_notes,
    shuffle_notice,
    standing,
    terms,
)
from analyzer.practice.table import Table
from analyzer.rules.game import Choose, Draw, shown
from analyzer.rules.heading import heading
from analyzer.rules.round import Box
from analyzer.support.wording import either

Data = dict[str, Any]
TALLEST_STACK = 20  # A raise is drawn with at most this many chips of one value.
FACE_DOWN = {"rank": "", "suit": "", "play": "", "right": None, "spent": False, "whose": ""}


def view(table: Table, notice: str = "") -> Data:
    """All that the page draws. A `notice` takes the place of the dealer's usual message."""
    longest = max(table.boxes.values(), key=lambda box: box.dealers, default=None)
    held = None if table.taking_back else table.chip
    return {
        "title": heading(table.game),
        "name": table.game.name,
        "limits": f"{table.shoe} · Min {money(table.minimum)} · Max {money(table.maximum)}",
        "rules": table.labels.rules,
        "dealer_name": table.labels.dealer or "Dealer",
        "strategy": _strategy(table),
        "shuffle": shuffle_notice(table),
        "pay_tables": _pay_tables(table),
        "balance": money(table.balance),
        "playing": table.playing,
        "taking_back": table.taking_back,
        "dealer": _cards(table, longest, dealers=True) if table.rules.flow.has_dealer else None,
        "boxes": [_box(table, box) for box in range(table.game.boxes)],
        "standing": [list(row) for row in standing(table)],
        "chips": [
            {"value": chip, "label": money(chip), "picked": chip == held} for chip in table.chips
        ],
        "buttons": _plays(table) if table.playing else _between_hands(table),
        "coaching": table.coaching,
        "shows_edge": table.shows_edge,
        "shoe": [list(row) for row in shoe_notes(table)],
        "message": notice or _prompt(table),
        "remark": table.remark if table.coaching else "",
        "quote": _quote(table) if table.coaching else "",
        "ledger": _ledger(table),
    }


def _pay_tables(table: Table) -> list[Data]:
    return [
        {
            "title": f"{table.labels.titles[wager]} bet pays",
            "lines": table.labels.pay_lines[wager],
            "edge": own_edge(table, wager),
        }
        for wager in table.wagers
    ]


def _ledger(table: Table) -> list[list[str]]:
    """The ledger's rows, each a label and an amount. "Short of money" is left out if it is 0."""
    parts = table.ledger()
    rows = [["Bought in", money(parts.pop("bought_in"))], ["Hands", f"{parts.pop('hands'):,}"]]
    if not parts["short_of_money"]:
        del parts["short_of_money"]
    return rows + [
        [name.replace("_", " ").capitalize(), money(n, True)] for name, n in parts.items()
    ]


def _prompt(table: Table) -> str:
    """What the dealer says to the player now."""
    if table.playing and table.game.boxes > 1:
        return f"Your play on box {table.turn + 1}."
    if table.playing:
        return "Your play."
    if table.broke:
        return f"{_verdict(table)} You don't have enough left to bet. Rebuy to play on.".strip()
    if table.round:
        return _verdict(table)
    if table.taking_back:
        return "Taking back: click a bet to remove its last chip. Pick a chip to bet again."
    if table.bets and table.problem:
        return table.problem
    return "Deal when you are ready." if table.bets else "Place your bets."


def _verdict(table: Table) -> str:
    """How the round on the felt came out, or "" if there is none."""
    if not table.round:
        return ""
    word = "win" if table.won > 0 else "lose"
    verdict = f"You {word} {money(abs(table.won))}" if table.won else "You break even"
    nets = [net for box in table.boxes for net in table.result(box).values()]
    won, lost = sum(net for net in nets if net > 0), -sum(net for net in nets if net < 0)
    if won and lost:
        verdict += f" in all: {money(won)} won, and {money(lost)} lost"
    return f"{verdict}."


def _strategy(table: Table) -> list[Data]:
    """The lines of the pocket strategy that is being taught, with the one in use marked."""
    lines = table.tutor.lines if table.tutor else []
    in_use = table.taught.line if table.coaching else 0
    return [{"text": line, "in_use": n == in_use} for n, line in enumerate(lines, 1)]


def _quote(table: Table) -> str:
    """What the coach says of the choice: that plays are equal, or what the strategy has there."""
    _, quote, line = table.taught
    if (equal := table.recommended)[1:]:
        plays = "All these plays" if equal[2:] and _all_are_equal(table) else either(equal, "and")
        return f"{plays} are worth the same. {quote}".strip()
    if not line:
        return quote
    where = f"Box {table.turn + 1}, line" if table.game.boxes > 1 else "Line"
    return f"{where} {line}: {quote}"


def _all_are_equal(table: Table) -> bool:
    """Whether the choice is between plays of one value, so that none is to be starred."""
    return table.advice is not None and 1 < len(table.recommended) == len(table.advice.values)


def _cards(table: Table, box: Box | None, dealers: bool) -> list[Data]:
    """A box's own cards, or the dealer's, each with the play that drew it.

    A card of the dealer's shows her own call, or else one of a lone box's that it answers.
    """
    cards: list[Data] = []
    play, name = "", table.labels.dealer if dealers else table.labels.player
    for step, event in box.past if box else []:
        if isinstance(step, Choose):
            play = str(event)
            if play in step.discards and cards and not dealers:
                cards[-1]["spent"] = True
            continue
        if isinstance(step, Draw) and isinstance(event, Card) and step.dealer == dealers:
            spent = bool(step.discarded and step.discarded(shown(step, event)))
            is_shared = dealers and len(table.boxes) > 1 and not step.call
            judge = None if is_shared or spent else step.right
            right = bool(judge(shown(step, event))) if judge else None
            cards.append(
                {
                    "rank": "Joker" if event.is_joker else str(event.rank),
                    "suit": "★" if event.is_joker else event.suit,
                    "play": step.call or ("" if dealers and right is None else play),
                    "right": right,
                    "spent": spent,
                    "whose": "" if step.whose == name else step.whose,
                }
            )
        play = ""
    return [*cards, dict(FACE_DOWN)] if dealers and box and _lies_face_down(box) else cards


def _lies_face_down(box: Box) -> bool:
    """Whether the latest choice had a card of the dealer's face down, which she has not turned."""
    for step, event in reversed([*box.past, (box.step, None)]):
        if isinstance(step, Choose):
            return step.face_down
        if isinstance(step, Draw) and step.dealer and event is not None:
            break
    return False


def _why(table: Table, number: int) -> str:
    """What the game says of the card just dealt, and how each bet was paid."""
    if (box := table.boxes.get(number)) is None:
        return ""
    sentences = []
    match box.past[-1:]:
        case [(Draw() as draw, Card() as card)] if draw.says:
            sentences.append(str(draw.says(shown(draw, card))))
    if box.ending:
        sentences += table.labels.payouts(box.ending, table.stakes(number))
    elif isinstance(box.step, Draw):
        sentences.append("Waiting for the dealer.")
    return " ".join(sentences)


def _box(table: Table, box: int) -> Data:
    hand = table.boxes.get(box)
    return {
        "name": table.labels.player,
        "cards": _cards(table, hand, dealers=False),
        "spots": [_spot(table, box, wager) for wager in table.wagers],
        "outcome": hand.ending.outcome if hand and hand.ending else "",
        "why": _why(table, box),
        "turn": box == table.turn,
    }


def _spot(table: Table, box: int, wager: str) -> Data:
    """One wager's spot on a box: its name and key, its chips, and its result once it is settled."""
    number, won = table.wagers.index(wager), table.result(box)
    chips, more = table.bets.get((box, wager), []), 0 if number else table.raises.get(box, 0)
    # Settled chips leave the felt, unless the bet was raised: there was no time to see that.
    if wager in won:
        chips = table.last_bets[box, wager] if more else []
    raised = _in_chips(table, more, chips)
    name = table.labels.titles[wager]
    if not number and table.game.boxes > 1:
        name = f"Box {box + 1} {table.rules.wagers[wager].title}".strip()
    elif not number:
        name = table.rules.wagers[wager].title or "Bet"
    key = box * len(table.wagers) + number + 1
    return {
        "name": name,
        "key": str(key) if key <= 9 else "",
        "chips": chips + raised,
        "raised": len(raised),
        "total": money(sum(chips) + more) if chips else "",
        "result": _result(won[wager]) if wager in won else "",
        "won": won.get(wager, 0) > 0,
        "action": ["touch", box, wager],
    }


def _in_chips(table: Table, amount: Fraction | int, bet: list[int]) -> list[int]:
    """The chips that show a raise: the bet's own if they match it, or else the largest ones."""
    if amount == sum(bet):
        return bet
    stack: list[int] = []
    for chip in reversed(table.chips):
        count, amount = divmod(amount, chip)
        stack += [chip] * min(count, TALLEST_STACK)
    return stack


def _result(won: Fraction) -> str:
    if not won:
        return "Push"
    return f"{'Won' if won > 0 else 'Lost'} {money(abs(won))}"


def _between_hands(table: Table) -> list[Data]:
    """The buttons on offer between rounds. `next` marks the one that a player most likely wants."""
    ready = {"clear": table.bets or table.round, "rebet": table.last_bets, "deal": table.bets}
    return [
        {
            "label": name.capitalize(),
            "key": "b" if name == "rebuy" else name[0],
            "action": [name],
            "enabled": bool(enabled),
            "next": name in ("deal", "rebuy") and bool(enabled) and not table.problem,
            "terms": "",
            "reason": "",
        }
        for name, enabled in ({"rebuy": True} if table.broke else ready).items()
    ]


def _plays(table: Table) -> list[Data]:
    """A button for each legal play, with its value if the coach is on."""
    assert table.advice is not None
    buttons: list[Data] = []
    for play, value in table.advice.values.items():
        more, left = money(table.raise_for(play)), money(table.balance)
        button = {
            "label": play,
            "key": table.labels.keys[play],
            "action": ["play", play],
            "enabled": table.covers(play),
            "terms": terms(table, play),
            "reason": "" if table.covers(play) else f"Takes {more} more, and you have {left}",
        }
        if table.coaching:
            is_starred = play in table.recommended and not _all_are_equal(table)
            button |= {"value": money(value, True), "best": is_starred}
        buttons.append(button)
    return buttons
