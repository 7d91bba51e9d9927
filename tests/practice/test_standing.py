"""What the practice table reads from any game's rules: where a hand stands, and what it pays."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from analyzer import Card, CardSharks, Choose, Draw, Game, Settle, Shoe, Wager, solve
from analyzer.games import CasinoWar, DragonTiger, HiLo, RedDog, RideTheBus
from analyzer.practice.standing import standing
from analyzer.practice.table import Refused, Table
from analyzer.practice.view import view
from analyzer.rules.rulebook import Rulebook
from analyzer.studies.counting.fingerprint import fingerprint
from tests.cases import RIPPLE, TIE, OneCard
from tests.practice.practising import dealt


def at_a_choice(game, shoe=None, *, bankroll=100, seeds=range(99), **bets):
    """A table whose first hand has come to a choice."""
    for seed in seeds:
        limits = {"chips": [5], "minimum": 5, "maximum": 50}
        table = Table(game, shoe or Shoe.decks(1), bankroll=bankroll, seed=seed, **limits)
        for wager, amount in ({"main": 10} | bets).items():
            for _ in range(amount // 5):
                table.touch(0, wager)
        table.deal()
        if table.playing:
            return table
    raise AssertionError("no seed came to a choice")


def cards(table):
    """Each of the first box's, with the call that it decided."""
    marks = {None: "", True: " right", False: " wrong"}
    return [
        f"{card['rank']} {card['play']}{marks[card['right']]}{'spent' * card['spent']}".strip()
        for card in view(table)["boxes"][0]["cards"]
    ]


def terms(table):
    return {button["label"]: button["terms"] for button in view(table)["buttons"]}


def why(table):
    return view(table)["boxes"][0]["why"]


def stacked(game, hand, **bets):
    """A table that has dealt from these cards, which go on coming in this order."""
    shoe = Shoe.infinite() if game.usual_shoe().is_infinite else Shoe.decks(2)
    table = Table(game, shoe, bankroll=999, chips=[5], minimum=5, maximum=50, seed=1)
    table.dealing._cards = map(Card, hand.split())
    for wager, amount in (bets or {"main": 10}).items():
        for _ in range(amount // 5):
            table.touch(0, wager)
    table.deal()
    return table


def test_card_sharks_shows_the_level_the_call_and_the_money():
    table = at_a_choice(CardSharks(tie_bet=TIE), Shoe.decks(6), seeds=[544], tie=5)
    seen = []
    for play in ("Switch", "Low", "Hi", "Low"):
        table.play(play)
        seen.append(dict(standing(table)))
    assert " ".join(str(card.rank) for card in dealt(table)) == "8 Q 8 A 8"
    # The most is a tie of aces on the last call, at 25 to 1, with the main bet's 10.
    first = {"Level": "1 of 2", "Secured": "Nothing yet", "Can still win": "+135"}
    second = first | {"Level": "2 of 2", "Secured": "+5"}  # The Tie bet may yet lose.
    assert seen == [
        first | {"Call": "1 of 6", "Tie pays now": "1 to 1 (+5)"},
        first | {"Call": "2 of 6", "Tie pays now": "2 to 1 (+10)"},
        first | {"Call": "3 of 6", "Tie pays now": "10 to 1 (+50)"},  # on the ace
        second | {"Call": "4 of 6", "Tie pays now": "4 to 1 (+20)"},
    ]
    table.play("Keep")
    assert cards(table) == ["8 spent", "Q Switch", "8 Low right", "A Hi right", "8 Low right"]


def test_a_wrong_call_that_wins_is_explained():
    table = stacked(CardSharks(levels=(1, 1)), "3s 9h 4d")
    for play in ("Keep", "Hi", "Keep"):
        table.play(play)
    assert terms(table) == dict.fromkeys(("Hi", "Low"), "+30 if right\n+10 if wrong")
    table.play("Hi")
    assert cards(table) == ["3", "9 Hi right", "4 Hi wrong"]
    assert why(table) == (
        "You called Hi on 9, and the 4 is lower. Ends in level 2: the bet pays 1 to 1."
    )
    assert standing(table) == []


def test_cashing_out_says_what_it_pays_now_though_a_call_cannot_lose():
    table = stacked(RideTheBus(), "2h", main=25)
    table.play("Red")
    assert terms(table) == {
        "Cash out": "Wins 25",
        "Higher": "+50 if right\nCan't be wrong",
        "Lower": "Can't be right\n−25 if wrong",
    }
    assert standing(table)[-2:] == [("Cash out brings", "+25"), ("Can still win", "+475")]


def test_each_hilo_call_shows_what_it_then_pays():
    table = stacked(HiLo(calls=2), "4s 9h")
    assert terms(table) == {
        "Higher or same": "+2.87 if right\n−10 if wrong",
        "Lower or same": "+22.18 if right\n−10 if wrong",
    }
    table.play("Lower or same")
    assert why(table) == "Your call needed A to 4, and the 9 came. The bet loses."


def test_a_play_keeps_its_key():
    keys = set()
    for card in ("As", "7s", "Ks"):
        buttons = view(stacked(HiLo(calls=2, skips=1), card))["buttons"]
        assert len({button["key"] for button in buttons}) == len(buttons)
        keys |= {(button["label"], button["key"]) for button in buttons}
    assert len(keys) == len(dict(keys))
    assert dict(keys)["Skip"] == "s"


def test_a_war_says_what_it_puts_up_and_brings():
    table = stacked(CasinoWar(), "8s 8h Kd 3c", main=10, tie=5)
    assert terms(table) == {"War": "10 more: +10 or −20", "Surrender": "Loses 5"}
    assert view(table)["pay_tables"][0]["lines"] == [
        ["Win", "1 to 1"],
        ["Second tie", "Wins 1 bet"],
        ["Win the war", "Wins 1 bet"],
        ["Surrender", "Loses half"],
        ["Lose the war", "Loses 2 bets"],
        ["Lose", "Loses"],
    ]
    table.play("War")
    assert [spot["total"] for spot in view(table)["boxes"][0]["spots"]] == ["20", ""]
    assert why(table) == (
        "Your K beats the dealer's 3. The Main bet, now 20, wins 1 bet of 10. "
        "The Tie bet pays 10 to 1."
    )
    table.rebet()
    assert view(table)["boxes"][0]["spots"][0]["total"] == "10"
    assert table.balance == 999 + 60 - 15


def test_cashing_out_counts_the_open_side_bet_that_it_loses():
    game = CardSharks(tie_bet=TIE, cash_out=[0.5] + [None] * 5)
    assert terms(stacked(game, "8s", main=10, tie=5))["Cash out"] == "Pushes"  # 5 − 5


@pytest.mark.parametrize(
    ("hers", "said"),
    [
        ("7s", "The dealer stands on the 7, with 2 cards to your 2. The bet pushes."),
        ("Qd 7s", "The dealer stands on the 7, with more cards than your 2. The bet loses."),
        ("Qd Ks", "The dealer called Low on Q, and the K is higher. The bet pays 1 to 1."),
    ],
)
def test_the_dealers_hand_is_explained(hers, said):
    table = stacked(RIPPLE, f"4s 3h 9c {hers}")
    table.play("Hi")
    table.play("Stay")
    assert why(table) == said


def test_dragon_tiger_names_its_hands_and_gives_each_bets_edge():
    table = stacked(DragonTiger(), "As 9h", tiger=10)
    table.ask_edge()
    seen = view(table)
    (box,) = seen["boxes"]
    assert (box["name"], seen["dealer_name"]) == ("Dragon", "Tiger")
    assert [spot["name"] for spot in box["spots"]][:3] == ["Dragon", "Tiger", "Tie"]
    assert box["why"].endswith("The ace is lowest. The Tiger bet pays 1 to 1.")
    edges = [wager.house_edge for wager in solve(DragonTiger(), table.shoe).wagers.values()]
    wanted = [f"Edge: House {float(100 * edge):.2f} %" for edge in edges]
    assert [each["edge"] for each in seen["pay_tables"]] == wanted
    table.ask_edge()
    assert not table.shows_edge
    assert [each["edge"] for each in view(table)["pay_tables"]] == wanted


@dataclass(frozen=True)
class Totals(Game):
    """Draw towards 30, and declare nothing. Its fields have the names of declarations."""

    stage: int = 30
    title: str = "Win"

    def start(self):
        return 0

    def step(self, state):
        if isinstance(state, int):
            return Draw(lambda c: (state + c, c) if state + c < self.stage else Settle("Bust"))
        total, card = state
        stand = Settle(self.title if total > 24 else "Short")
        return Choose({"Stand": stand, "Hit": total}, cell={"hand": f"Total {total}", "last": card})

    def wagers(self):
        return {"main": Wager({self.title: 1, "Short": -1, "Bust": -1})}


def test_a_game_that_declares_nothing_gets_a_plain_table():
    table = stacked(Totals(), "4s 5h")
    table.play("Hit")
    assert cards(table) == ["4", "5 Hit"]
    assert standing(table)[:2] == [("Hand", "Total 9"), ("Last", "5")]
    assert terms(table) == {"Stand": "Loses 10", "Hit": ""}
    table.play("Stand")
    assert why(table) == "The bet loses."


def test_the_manuals_game_shows_each_payout_beforehand():
    page = (Path(__file__).parents[2] / "docs/adding-a-game.md").read_text("utf-8")
    names = {}
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], names)
    table = stacked(names["BeatTwo"](), "Qs 4h 9d")
    assert terms(table) == {"Stand": "+15 or −10", "Raise": "10 more: +30 or −20"}
    assert "higher than both" in view(table)["rules"][1]
    table.play("Raise")
    assert why(table) == "Your Q beats the dealer's 9. The bet, now 20, pays 1.5 to 1."
    assert table.won == 30
    table = stacked(names["BeatTwo"](), "Qs Qh")
    table.play("Stand")
    assert why(table) == "Your Q does not beat the dealer's Q. The bet loses."


class Declaring(Totals):
    def step(self, state):
        step = super().step(state)
        if isinstance(step, Choose):
            return replace(step, stage={"Total": state[0]}, discards=("Hit",))
        whose = "Low" if state < 9 else "High"
        return replace(step, whose=whose, right=lambda card: card > 8, says="{} came.".format)

    def wagers(self):
        return {"main": Wager(super().wagers()["main"].pays, title="Thirty", alone=True)}


def test_declarations_change_the_table_and_nothing_else():
    plain, declaring = Rulebook(Totals()), Rulebook(Declaring())
    assert fingerprint(plain) == fingerprint(declaring)
    assert (plain.flow.kinds, plain.flow.endings) == (declaring.flow.kinds, declaring.flow.endings)
    assert [node._replace(whose="") for node in declaring.flow.nodes] == plain.flow.nodes
    table = stacked(Declaring(), "9s 5h")
    table.play("Hit")
    assert cards(table) == ["9  rightspent", "5 Hit wrong"]
    assert (standing(table)[0], why(table)) == (("Total", "14"), "5 came.")
    (box,) = view(table)["boxes"]
    assert (box["name"], [card["whose"] for card in box["cards"]]) == ("", ["Low", "High"])


@pytest.mark.parametrize(
    ("wrong", "remedy"),
    [
        ({"stage": "Call 2"}, "give a dict"),
        ({"discards": "Hit"}, "needs a tuple"),
        ({"says": "A card came."}, "functions of the card"),
        ({"whose": 1}, "text as whose"),
        ({"call": len}, "text as whose and call"),
    ],
)
def test_a_declaration_of_the_wrong_type_is_refused(wrong, remedy):
    class Wrong(Totals):
        def step(self, state):
            step = super().step(state)
            return replace(step, **{name: wrong[name] for name in wrong if hasattr(step, name)})

    with pytest.raises(TypeError, match=remedy):
        Rulebook(Wrong())


def test_a_raise_puts_chips_on_the_spot():
    class Doubling(Totals):
        def step(self, state):
            if state == 0:
                return Choose({"Stand": Settle("Short"), "Raise": 1}, cell={"call": 1})
            plays = {"Stand": Settle("Win", stake=2), "Fold": Settle("Short", stake=2)}
            return Choose(plays, cell={"call": 2})

    table = stacked(Doubling(), "")
    table.play("Raise")
    (spot,) = view(table)["boxes"][0]["spots"]
    assert (spot["chips"], spot["raised"], spot["total"]) == ([5, 5, 5, 5], 2, "20")
    assert table.balance == 999 - 20


def test_what_is_secured_and_a_greater_cash_out_are_both_shown():
    table = stacked(CardSharks(levels=(1, 1), cash_out=(None, 1.5)), "3s 9h")
    table.play("Keep")
    table.play("Hi")
    rows = dict(standing(table))
    assert (rows["Secured"], rows["Cash out brings"]) == ("+10", "+15")


def test_a_hand_that_waits_for_the_dealer_has_nothing_secured():
    rows = [
        ("Cards held", f"1 of {RIPPLE.wave_cards}"),
        ("Secured", "Nothing yet"),
        ("Can still win", "+20"),
    ]
    assert standing(at_a_choice(RIPPLE)) == rows


def test_a_side_bet_that_has_won_is_paid_once():
    table = stacked(CasinoWar(), "8s 8h 3d Kc", main=10, tie=5)
    assert (table.balance, table.result(0)) == (999 - 10 + 50, {"tie": 50})
    assert table.advice.values == stacked(CasinoWar(), "8s 8h").advice.values
    table.play("War")
    assert table.balance == 999 - 20 + 50 == 999 + table.book.table()["net"].sum()


def test_a_card_that_the_dealer_redraws_is_neither_right_nor_wrong():
    table = stacked(replace(RIPPLE, dealer_tie="redraw", dealer_stands=(2, "A")), "4s 9c 4h 7d")
    table.play("Stay")
    calls = [(card["play"], card["right"]) for card in view(table)["dealer"]]
    assert calls == [("", None), ("Hi", None), ("Hi", True)]


@pytest.mark.parametrize(
    ("game", "play", "spent"),
    [
        (HiLo(calls=1, skips=1), "Skip", {0}),
        (CasinoWar(), "War", set()),
        (RedDog(), "Raise", set()),
        (RIPPLE, "Hi", set()),
    ],
)
def test_only_a_card_that_is_swapped_is_spent(game, play, spent):
    table = at_a_choice(game)
    table.play(play)
    assert {n for n, card in enumerate(cards(table)) if "spent" in card} == spent


@pytest.mark.parametrize(
    ("game", "dear", "more", "cheap"),
    [
        (RedDog(), "Raise", 10, "Stand"),
        (CasinoWar(), "War", 10, "Surrender"),
        (OneCard(), "One card", 1, "Stand"),  # a fee, which is no stake
    ],
)
def test_the_bankroll_must_cover_a_raise(game, dear, more, cheap):
    table = at_a_choice(game, bankroll=10 + more - 1)
    with pytest.raises(Refused, match=f"takes {more} more, and you have {more - 1} left"):
        table.play(dear)
    assert (table.boxes[0].plays, table.remark) == ([], "")
    table.play(cheap)
    table = at_a_choice(game, bankroll=10 + more)
    table.play(dear)
    assert table.balance == 10 + more + table.won >= 0


def test_one_boxs_raise_leaves_less_for_the_next():
    class TwoDogs(RedDog):
        boxes = 2

    shoe = Shoe([9, *[0] * 11, 9])  # deuces and aces
    for seed in range(99):
        table = Table(TwoDogs(), shoe, bankroll=30, chips=[10], minimum=1, maximum=10, seed=seed)
        table.touch(0, "main")
        table.touch(1, "main")
        table.deal()
        if not any(box.ending for box in table.round.boxes):
            break
    table.play("Raise")
    assert (table.balance, table.covers("Raise"), table.covers("Stand")) == (0, False, True)
