"""Random small games and shoes, and other things that many tests use."""

from dataclasses import dataclass
from fractions import Fraction

import pytest
from hypothesis import settings
from hypothesis import strategies as st

from analyzer import CardSharks, CatchAWave, Choose, Draw, Game, Settle, Shoe, TieBet, Wager
from analyzer.rules.compiling import flow_of

TIE = TieBet(non_ace=(1, 2, 3, 4, 5, 6), ace=(5, 9, 10, 15, 20, 25))
SHORT = CardSharks(levels=(1, 2), pays=(0, 2))
SHORT_TIE = CardSharks(
    levels=(1, 2), pays=(0, 2), tie_bet=TieBet(non_ace=(3, 6, 9), ace=(8, 9, 20))
)
RIPPLE = CatchAWave(wave_cards=4, wave_pays=2)

pays = st.fractions(-1, 8, max_denominator=4)


def several(values, size):
    return st.lists(values, min_size=size, max_size=size)


@st.composite
def sharks(draw):
    levels = draw(st.lists(st.integers(1, 2), min_size=1, max_size=3).filter(lambda n: sum(n) < 5))
    calls, tie_wins = sum(levels), draw(st.booleans())
    row, stake = several(pays, calls), st.sampled_from([1, 0, Fraction(1, 2), 3])
    return CardSharks(
        levels=levels,
        pays=draw(several(pays, len(levels))),
        switch=draw(several(st.booleans(), len(levels))),
        tie_wins=tie_wins,
        tie_bet=None
        if tie_wins
        else draw(st.builds(TieBet, non_ace=row, ace=row, stake=stake) | st.none()),
        cash_out=draw(st.none() | several(st.none() | pays, calls)),
    )


@st.composite
def waves(draw, any_dealer=False):
    """A random Catch a Wave. Unless it may have `any_dealer`, its dealer has a closed form."""
    lowest, highest = draw(st.just([5, 10]) | several(st.integers(2, 14), 2).map(sorted))
    tie_wins, in_band = draw(st.booleans()), (max(lowest - 1, 2), highest)
    return CatchAWave(
        wave_cards=draw(st.sampled_from([4, 5, 3, 6, 2])),
        wave_pays=draw(pays),
        tie_wins=tie_wins,
        tie_pays=-1 if tie_wins else draw(st.sampled_from([-1, -1, 0, "1/2"])),
        dealer_stands=(lowest, highest),
        dealer_higher_to=draw(st.integers(*((2, 14) if any_dealer else in_band))),
        dealer_tie=draw(st.sampled_from(["fail", "push", "redraw"] if any_dealer else ["fail"])),
        dealer_cards=draw(st.sampled_from([None, None, None, 2, 3, 4, 7])),
        dealer_face_up=draw(st.sampled_from([True, True, False])),
    )


@st.composite
def shoes(draw, least, most):
    # Shuffled by the seed, since Hypothesis on its own would mostly deal deuces.
    random = draw(st.randoms(use_true_random=True))
    ranks = random.sample(range(13), random.choice([1, 3, 5, 7, 13, 13]))
    cards = random.choices(ranks, k=random.randint(least, max(least, most)))
    return Shoe([cards.count(rank) for rank in range(13)])


@st.composite
def tables(draw, games=None, most=10):
    """A game, and a shoe small enough to walk."""
    game = draw(sharks() | waves() if games is None else games)
    flow = flow_of(game)
    return game, draw(shoes((flow.with_tails if flow.may_run_out else flow).cards_needed(), most))


@dataclass(frozen=True)
class OneCard(Game):
    """Stand on a card of `least` or more, or pay `fee` to draw again."""

    wins: int = 1
    least: int = 9
    fee: Fraction = Fraction(1, 10)
    title: str = "One card"

    @property
    def name(self):
        return self.title

    def start(self):
        return "deal"

    def step(self, state):
        if state == "deal":
            return Draw(lambda card: card)
        if state == "again":
            return Draw(lambda card: Settle("Late win" if card >= self.least else "Late loss"))
        stand = Settle(f"{self.title} wins" if state >= self.least else "Loss")
        return Choose({"Stand": stand, self.title: "again"}, cell={"card": state})

    def wagers(self):
        late = {"Late win": self.wins - self.fee, "Late loss": -1 - self.fee}
        return {"main": Wager({f"{self.title} wins": self.wins, "Loss": -1, **late})}


def examples(most):
    """Try `most` examples under the thorough profile, and about a tenth under the quick one."""
    thorough = settings().max_examples == settings.get_profile("thorough").max_examples
    return settings(max_examples=most if thorough else min(most, max(most // 10, 5)))


def slow(*values):
    """One case of a parametrized test, which is left to the slow run."""
    return pytest.param(*values, marks=pytest.mark.slow)
