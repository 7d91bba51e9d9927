"""The table as plain data, for the page to draw. Every control carries the action that it sends."""

from fractions import Fraction
from string import ascii_lowercase
from typing import Any, cast

from analyzer.cards.card import Card, Face
from analyzer.presentation.formats import money, winning_lines
from analyzer.presentation.practice.standing import shoe_notes, standing
from analyzer.presentation.practice.table import Table
from analyzer.results.summary import wager_words

Data = dict[str, Any]


def view(table: Table, notice: str = "") -> Data:
    has_dealer = any(node.dealer for node in table.rules.flow.nodes)
    dealers = table.round.dealer if table.round else []
    return {
        "title": table.game.name,
        "limits": f"{table.shoe} · Min {money(table.minimum)} · Max {money(table.maximum)}",
        "rules": table.game.describe(),
        "dealer_name": "Dealer",
        "strategy": [],
        "shuffle": "",
        "pay_tables": _pay_tables(table),
        "balance": money(table.balance),
        "playing": table.playing,
        "dealer": _cards(table, dealers) if has_dealer else None,
        "boxes": [_box(table, box) for box in range(table.game.boxes)],
        "standing": [list(row) for row in standing(table)],
        "chips": [
            {"value": chip, "label": money(chip), "picked": chip == table.chip}
            for chip in table.chips
        ],
        "buttons": [
            {"terms": "", "reason": ""} | button
            for button in (_plays(table) if table.playing else _between_hands(table))
        ],
        "coaching": table.coaching,
        "shows_edge": table.shows_edge,
        "shoe": [list(row) for row in shoe_notes(table)],
        "message": notice or _prompt(table),
        "remark": table.remark if table.coaching else "",
        "quote": table.taught.quote if table.coaching else "",
        "ledger": [
            ["Bought in", money(table.bought)],
            ["Hands", f"{table.hands:,}"],
            *(
                [name.capitalize(), money(n, True)]
                for name, n in table.coach.ledger._asdict().items()
            ),
            ["Net", money(table.net, True)],
        ],
    }


def _pay_tables(table: Table) -> list[Data]:
    tables = []
    for name, wager in table.rules.wagers.items():
        if lines := winning_lines(wager):
            title = f"{wager_words(name).capitalize()} bet pays"
            tables.append({"title": title, "lines": lines, "edge": ""})
    return tables


def _prompt(table: Table) -> str:
    if table.playing and table.game.boxes > 1:
        return f"Your play on box {table.turn + 1}."
    if table.playing:
        return "Your play."
    if table.broke:
        return f"{_verdict(table)} You don't have enough left to bet. Rebuy to play on.".strip()
    if table.round:
        return _verdict(table)
    if table.bets and table.problem:
        return table.problem
    if table.chip is None:
        return "Click a bet to take back its last chip, or pick up a chip."
    return "Deal when you are ready." if table.bets else "Place your bets."


def _verdict(table: Table) -> str:
    """How the hand on the felt came out, if there is one."""
    if not table.round:
        return ""
    word = "win" if table.won > 0 else "lose"
    return f"You {word} {money(abs(table.won))}." if table.won else "You break even."


def _cards(table: Table, cards: list[Face], box: int = -1) -> list[Data]:
    """A box's cards, or with no box the dealer's."""
    return [
        {
            "rank": "Joker" if card.is_joker else str(card.rank),
            "suit": "★" if card.is_joker else card.suit,
            "play": table.made.get((box, i), ""),
            "right": None,
            "whose": "",
            "spent": (box, i) in table.switched,
        }
        for i, card in enumerate(cast(list[Card], cards))
    ]


def _box(table: Table, box: int) -> Data:
    hand, won = table.boxes.get(box), table.result(box)
    ending = hand.ending if hand else None
    spots = []
    for number, wager in enumerate(table.wagers):
        chips = [] if ending else table.bets.get((box, wager), [])  # settled chips leave the felt
        name = f"Box {box + 1}" if table.game.boxes > 1 else "Bet"
        key = box * len(table.wagers) + number + 1
        spots.append(
            {
                "name": wager_words(wager).capitalize() if number else name,
                "key": str(key) if key <= 9 else "",
                "chips": chips,
                "raised": 0,
                "total": money(sum(chips)) if chips else "",
                "result": _result(won[wager]) if wager in won else "",
                "won": won.get(wager, 0) > 0,
                "action": ["touch", box, wager],
            }
        )
    return {
        "cards": _cards(table, hand.cards if hand else [], box),
        "name": "",
        "why": "",
        "spots": spots,
        "outcome": ending.outcome if ending else "",
        "turn": box == table.turn,
    }


def _result(won: Fraction) -> str:
    if not won:
        return "Push"
    return f"{'Won' if won > 0 else 'Lost'} {money(abs(won))}"


def _between_hands(table: Table) -> list[Data]:
    """`next` marks the button that a player most likely wants."""
    if table.broke:
        return [{"label": "Rebuy", "key": "b", "action": ["rebuy"], "enabled": True, "next": True}]
    ready = {"clear": table.bets or table.round, "rebet": table.last_bets, "deal": table.bets}
    return [
        {
            "label": name.capitalize(),
            "key": name[0],
            "action": [name],
            "enabled": bool(enabled),
            "next": name == "deal" and bool(enabled) and not table.problem,
        }
        for name, enabled in ready.items()
    ]


def _plays(table: Table) -> list[Data]:
    assert table.advice is not None
    buttons: list[Data] = []
    for play, value in table.advice.values.items():
        taken = [button["key"] for button in buttons]
        free = (key for key in play.lower() if key in ascii_lowercase and key not in taken)
        button = {"label": play, "key": next(free, ""), "action": ["play", play], "enabled": True}
        if table.coaching:
            button |= {"value": money(value, True), "best": play in table.recommended}
        buttons.append(button)
    return buttons
