"""One reader works out the plays of a typed hand, whether it is finished or still in play."""

import pytest

from analyzer import CardSharks, Choose, Draw, Game, Rank, Settle, Wager, advise
from analyzer.rules.hands import HandReader, Written
from analyzer.rules.rulebook import Rulebook


class Talking(Game):
    """A game of choices alone, each given by name with its plays. Any other state deals a card."""

    def __init__(self, **choices):
        self.choices = choices

    def start(self):
        return "first"

    def step(self, state):
        if state in self.choices:
            return Choose(self.choices[state], cell={"turn": state})
        return Draw(lambda card: Settle("Win" if card > 8 else "Lose"))

    def wagers(self):
        return {"main": Wager({"Win": 1, "Lose": -1})}


LAST = {"Go": "deal"}


def state_after(game, hand):
    reader = HandReader(Rulebook(game))
    choice, cards = reader.choice(hand, "")
    return reader.nodes[choice].state, cards


def test_a_play_may_have_brackets_or_a_number_in_its_name():
    first = {"Raise (2x)": "raised", "Don't": "flat", "Bet 3": "three"}
    game = Talking(first=first, raised=LAST, flat=LAST, three=LAST)
    assert state_after(game, "raise (2x)") == ("raised", [])
    assert state_after(game, "[Don't]") == ("flat", [])
    assert state_after(game, "bet 3") == ("three", [])


def test_a_play_is_not_guessed_where_two_unwritten_ones_lead_to_it():
    first = {"Small": "small", "Large": "large"}
    game = Talking(first=first, small={"Hi": "a"}, large={"Hi": "b"}, a=LAST, b=LAST)
    assert state_after(game, "large hi") == ("b", [])
    with pytest.raises(ValueError, match=r"write the play that was made.*'Small' or 'Large'"):
        advise(game, "hi")


def test_a_whole_name_is_not_taken_for_the_start_of_an_earlier_play():
    game = Talking(first={"Hit": "deal", "Pass": "call"}, call={"Hi": "last"}, last=LAST)
    assert state_after(game, "hi") == ("last", [])
    reader = HandReader(Rulebook(game))
    king = reader.flow.kinds.of_card[4 * (Rank.KING - 2)]
    (reading,) = reader.readings(Written(["hi", king], (), ()))
    made = [reader.nodes[node].plays[play] for node, play in reading.moves[:-1]]
    assert made == ["Pass", "Hi", "Go"]


@pytest.mark.parametrize("hand", ["joker", "7 joker", "7 hi joker"])
def test_a_joker_is_refused_by_rules_that_have_none(hand):
    with pytest.raises(ValueError, match="a joker has no rank"):
        advise(CardSharks(), hand)
