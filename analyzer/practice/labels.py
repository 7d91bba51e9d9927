"""The words on the felt, which come from the rules alone: names, keys and what wagers pay."""

from collections import Counter, defaultdict
from fractions import Fraction
from string import ascii_lowercase

from analyzer.frames.amounts import money, odds
from analyzer.results.summary import wager_title
from analyzer.rules.flow import Flow
from analyzer.rules.game import Settle
from analyzer.rules.pays import spell
from analyzer.rules.rulebook import Rulebook

# If more lines of a pay table than this lose the bet, they are all gathered into one.
MOST_LOSSES = 3


class Labels:
    """A game's words for the table: its rules, its wagers' titles and pays, and each play's key."""

    def __init__(self, rules: Rulebook) -> None:
        self.rules = [str(paragraph) for paragraph in rules.game.describe()]
        self.titles = {wager: wager_title(rules, wager) for wager in rules.wagers}
        self.pay_lines = {wager: _pay_lines(rules, wager) for wager in rules.wagers}
        self.keys = _keys(rules.flow)
        draws = [node for node in rules.flow.nodes if node.draws]
        own = {node.whose for node in draws if not node.dealer}
        hers = {node.whose for node in draws if node.dealer}
        # A row of cards has a name only if all of them go to the one hand.
        self.player, self.dealer = (names.pop() if len(names) == 1 else "" for names in (own, hers))


def _keys(flow: Flow) -> dict[str, str]:
    """A key for each play, which no play offered beside it has. The commonest plays pick first."""
    offers = set(flow.cells.values())
    keys: dict[str, str] = {}
    for play, _ in Counter(play for plays in flow.cells.values() for play in plays).most_common():
        taken = {keys.get(other) for plays in offers if play in plays for other in plays}
        letters = (key for key in play.lower() if key in ascii_lowercase)
        keys[play] = next((key for key in letters if key not in taken), "")
    return keys


def _pay_lines(rules: Rulebook, wager: str) -> list[list[str]]:
    """Each line of a wager's pay table that can come about, with what it does to the bet.

    Lines whose pays the rules work out come first.
    """
    lines = rules.wagers[wager].lines
    found = defaultdict[str, set[tuple[Fraction, Fraction]]](set)
    for ending in rules.flow.endings:
        found[lines.get(ending.outcome, ending.outcome)].add(rules.terms(wager, ending))
    places = {line: place for place, line in enumerate(lines.values())}
    rows = [
        [line, _on_the_felt(found[line])] for line in sorted(found, key=lambda n: places.get(n, -1))
    ]
    others = [row for row in rows if row[1] != "Loses"]
    return [*others, ["Anything else", "Loses"]] if len(rows) - len(others) > MOST_LOSSES else rows


def _on_the_felt(terms: set[tuple[Fraction, Fraction]]) -> str:
    """What a line of a pay table does to the bet, in words, from its pairs of pay and stake."""
    (pay, *higher), (stake, *raised) = (sorted(set(each)) for each in zip(*terms, strict=True))
    if higher:
        return f"Returns {_times(1 + pay)} to {_times(1 + higher[-1])} × the bet"
    words = odds(pay) if pay > 0 else _verb(pay).capitalize() if pay else "Push"
    if raised or stake == 1 or not pay:
        return words
    # A line that is always raised is clearer when it is counted in first bets.
    bets = abs(pay) * stake
    return f"{'Wins' if pay > 0 else 'Loses'} {spell(bets)} bet{'' if bets == 1 else 's'}"


def payout(rules: Rulebook, wager: str, ending: Settle, bet: int) -> str:
    """How an ending settles a wager, as in "Ends in level 2: the bet pays 1 to 1"."""
    pay, stake = rules.terms(wager, ending)
    is_worked_out = wager == rules.main and ending.pay is not None and pay > 0
    verb = f"returns {_times(1 + pay)} times its stake" if is_worked_out else _verb(pay)
    name = f"{wager_title(rules, wager)} bet" if len(rules.wagers) > 1 else "bet"
    if stake != 1:
        name += f", now {money(bet * stake)},"
    line = rules.wagers[wager].lines.get(ending.outcome, ending.outcome)
    is_said = line in ending.outcome or line == wager_title(rules, wager)
    return f"The {name} {verb}." if is_said else f"{line}: the {name} {verb}."


def _verb(pay: Fraction) -> str:
    if pay > 0:
        return f"pays {odds(pay)}"
    usual = {Fraction(0): "pushes", Fraction(-1, 2): "loses half", Fraction(-1): "loses"}
    return usual.get(pay, f"loses {_times(-pay)} times its stake")


def _times(multiple: Fraction) -> str:
    return f"{float(multiple):,.4f}".rstrip("0").rstrip(".")
