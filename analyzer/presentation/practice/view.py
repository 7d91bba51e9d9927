"""The table as plain data, for the page to draw. Every control carries the action that it sends."""

from fractions import Fraction
from string import ascii_lowercase
from typing import Any

from analyzer.cards.card import Card
from analyzer.presentation.formats import winning_lines
from analyzer.presentation.practice.table import Table
from analyzer.results.summary import wager_words

Data = dict[str, Any]


def money(amount: Fraction | float, signed: bool = False) -> str:
    text = f"{float(amount):z,.2f}".removesuffix(".00").replace("-", "−")
    return f"+{text}" if signed and round(float(amount), 2) > 0 else text


def view(table: Table, notice: str = "") -> Data:
    coach = table.coach
    has_dealer = any(node.dealer for node in table.rules.flow.nodes)
    return {
        "title": table.game.name,
        "limits": f"{table.shoe} · Min {table.minimum:,} · Max {table.maximum:,}",
        "pays": winning_lines(table.game.wagers()[table.wagers[0]]),
        "balance": money(table.balance),
        "playing": table.playing,
        "dealer": _cards(table, None) if has_dealer else None,
        "boxes": [_box(table, box) for box in range(table.game.boxes)],
        "chips": [{"value": chip, "picked": chip == table.chip} for chip in table.chips],
        "buttons": _buttons(table),
        "coaching": table.coaching,
        "message": notice or _prompt(table),
        "remark": table.remark if table.coaching else "",
        "ledger": [
            ["Hands", f"{table.hands:,}"],
            ["Expected", money(coach.expected, True)],
            ["Mistakes", money(-coach.mistakes, True)],
            ["Luck", money(coach.luck, True)],
            ["Net", money(table.net, True)],
        ],
    }


def _prompt(table: Table) -> str:
    if table.playing:
        return (
            f"Your play on box {table.seats[table.turn] + 1}."
            if table.game.boxes > 1
            else "Your play."
        )
    if table.round:
        word = "win" if table.won > 0 else "lose"
        return f"You {word} {money(abs(table.won))}." if table.won else "You break even."
    if table.chip is None:
        return "Click a bet to take back its last chip, or pick up a chip."
    return "Deal when you are ready." if table.bets else "Place your bets."


def _cards(table: Table, place: int | None) -> list[Data]:
    """A box's cards, or the dealer's."""
    owners = table.round.owners if table.round else []
    cards = [card for card, owner in zip(table.dealt, owners, strict=True) if owner == place]
    return [_face(card) | {"play": table.made.get((place, i), "")} for i, card in enumerate(cards)]


def _face(card: Card) -> Data:
    if card.is_joker:
        return {"rank": "Joker", "suit": "★"}
    return {"rank": str(card.rank), "suit": card.suit}


def _box(table: Table, box: int) -> Data:
    place = table.seats.index(box) if box in table.seats else -1
    ending = table.round.boxes[place].ending if table.round and place >= 0 else None
    won = table.result(box, ending) if ending else {}
    spots = []
    for number, wager in enumerate(table.wagers):
        chips = (table.last_bets if table.round else table.bets).get((box, wager), [])
        name = f"Box {box + 1}" if table.game.boxes > 1 else "Bet"
        lines = winning_lines(table.game.wagers()[wager]) if number else []
        spots.append(
            {
                "name": wager_words(wager).capitalize() if number else name,
                "key": str(box * len(table.wagers) + number + 1),
                "pays": "\n".join(map(": ".join, lines)),
                "chips": chips,
                "total": money(sum(chips)) if chips else "",
                "won": money(won[wager], True) if wager in won else "",
                "action": ["touch", box, wager],
            }
        )
    cards = _cards(table, place) if place >= 0 else []
    return {
        "cards": cards,
        "spots": spots,
        "outcome": ending.outcome if ending else "",
        "turn": 0 <= place == table.turn,
    }


def _buttons(table: Table) -> list[Data]:
    if table.advice is None:
        ready = {"clear": table.bets or table.round, "rebet": table.last_bets, "deal": table.bets}
        return [
            {"label": name.capitalize(), "key": name[0], "action": [name], "enabled": bool(on)}
            for name, on in ready.items()
        ]
    buttons: list[Data] = []
    for play, value in table.advice.values.items():
        free = (
            k for k in play.lower() if k in ascii_lowercase and k not in [b["key"] for b in buttons]
        )
        button = {"label": play, "key": next(free, ""), "action": ["play", play], "enabled": True}
        if table.coaching:
            worth = f"{float(value):+z,.3f}".replace("-", "−")
            button |= {"value": worth, "best": play in table.advice.best}
        buttons.append(button)
    return buttons
