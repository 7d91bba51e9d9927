"""Casino War: one card each, and the higher wins."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NamedTuple

from analyzer import Choose, Draw, Game, Rank, Settle, Wager, spell


class Dealing(NamedTuple):
    """The state in which a card is due: the player's, and then the dealer's."""

    at_war: bool
    card: Rank | None = None  # the player's, once it is dealt


class Tied(NamedTuple):
    """The state in which the first two cards have tied, and the player must choose."""

    card: Rank


@dataclass(frozen=True, kw_only=True, repr=False)
class CasinoWar(Game):
    """The game of Casino War.

    `second_tie_nets` is the net win on a second tie, in first bets. `tie_stake` is the size of the
    Tie bet against the main bet.

    >>> from analyzer import solve
    >>> best = solve(CasinoWar())
    >>> [f"{float(wager.house_edge):.2%}" for wager in best.wagers.values()]
    ['2.88%', '18.65%']
    """

    second_tie_nets: Fraction = Fraction(1)
    tie_pays: Fraction = Fraction(10)
    tie_stake: Fraction = Fraction(0)

    name = "Casino War"
    captions: ClassVar[Mapping[str, str]] = {"card": "The tied card"}
    pocket_phrases: ClassVar[Mapping[str, str]] = {
        "War": "go to war",
        "Surrender": "surrender",
        "card": "on a tie of {}",
    }

    def start(self) -> Dealing:
        return Dealing(at_war=False)

    def step(self, state: Dealing | Tied) -> Draw | Choose:
        if isinstance(state, Tied):
            plays = {"War": Dealing(at_war=True), "Surrender": Settle("Surrender")}
            return Choose(plays, cell={"card": state.card}, stage={})
        at_war, card = state
        if card is None:
            return Draw(lambda card: Dealing(at_war, card))
        return Draw(
            lambda hers: self._showdown(at_war, card, hers),
            dealer=True,
            says=lambda hers: _showdown_in_words(card, hers),
        )

    def _showdown(self, at_war: bool, card: Rank, hers: Rank) -> Tied | Settle:
        if not at_war:
            return Tied(card) if card == hers else Settle("Win" if card > hers else "Lose")
        if card == hers:
            return Settle("Second tie", stake=2)
        return Settle("Win the war" if card > hers else "Lose the war", stake=2)

    def wagers(self) -> Mapping[str, Wager]:
        # A war is paid on the doubled stake, so a net win of one bet is 1 to 2.
        after_a_tie = {
            "Second tie": self.second_tie_nets / 2,
            "Win the war": Fraction(1, 2),
            "Surrender": Fraction(-1, 2),
            "Lose the war": Fraction(-1),
        }
        tie = dict.fromkeys(after_a_tie, self.tie_pays) | {"Win": -1, "Lose": -1}
        lines = {outcome: "Tie" if outcome in after_a_tie else "No tie" for outcome in tie}
        return {
            "main": Wager({"Win": 1, **after_a_tie, "Lose": -1}),
            "tie": Wager(tie, stake=self.tie_stake, lines=lines),
        }

    def describe(self) -> list[str]:
        return [
            "The player and the dealer get one card each, and the higher wins 1 to 1. Suits mean "
            "nothing, and the ace is highest.",
            "On a tie the player surrenders half the bet, or doubles it and goes to war: both draw "
            "again.",
            f"At war, a win nets 1 first bet, a second tie nets {spell(self.second_tie_nets)}, and "
            "a loss costs 2.",
            f"The Tie bet pays {spell(self.tie_pays)} to 1 if the first two cards tie.",
        ]


def _showdown_in_words(card: Rank, hers: Rank) -> str:
    verb = "beats" if card > hers else "loses to" if card < hers else "ties"
    return f"Your {card} {verb} the dealer's {hers}."
