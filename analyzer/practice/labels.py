"""The words on the felt, which come from the rules alone: names, keys and what wagers pay."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from string import ascii_lowercase

from analyzer.frames.amounts import money, odds, rounded
from analyzer.results.summary import wager_title
from analyzer.rules.flow import Flow
from analyzer.rules.game import Settle
from analyzer.rules.pays import spell
from analyzer.rules.rulebook import Rulebook
from analyzer.support.wording import either

# If more lines of a pay table than this lose the bet, they are all gathered into one.
MOST_LOSSES = 3

Terms = set[tuple[Fraction, Fraction]]  # each pay of one line, with the stake that it is paid on


class Labels:
    """A game's words for the table: its rules, its wagers' titles and pays, and each play's key."""

    def __init__(self, rules: Rulebook) -> None:
        self.rules = [str(paragraph) for paragraph in rules.game.describe()]
        self.titles = {wager: wager_title(rules, wager) for wager in rules.wagers}
        self._rulebook, self._terms = rules, {wager: _terms(rules, wager) for wager in rules.wagers}
        self.pay_lines = {wager: _pay_lines(lines) for wager, lines in self._terms.items()}
        self.keys = _keys(rules.flow)
        draws = [node for node in rules.flow.nodes if node.draws]
        own = {node.whose for node in draws if not node.dealer}
        hers = {node.whose for node in draws if node.dealer}
        # A row of cards has a name only if all of them go to the one hand.
        self.player, self.dealer = (names.pop() if len(names) == 1 else "" for names in (own, hers))

    def payouts(self, ending: Settle, stakes: Mapping[str, int]) -> list[str]:
        """The sentences that say how an ending settles each bet. Lost side bets share the last."""
        rules = self._rulebook
        bets = [wager for wager in rules.wagers if wager in stakes]
        lost = [bet for bet in bets if bet != rules.main and rules.terms(bet, ending)[0] == -1]
        sentences = [self._payout(bet, ending, stakes[bet]) for bet in bets if bet not in lost]
        if lost:
            names = either([self.titles[bet] for bet in lost], "and")
            sentences.append(f"The {names} {'bets lose' if lost[1:] else 'bet loses'}.")
        return sentences

    def _payout(self, wager: str, ending: Settle, bet: int) -> str:
        """How an ending settles a wager, as in "Ends in level 2: the bet pays 1 to 1"."""
        rules = self._rulebook
        pay, stake = rules.terms(wager, ending)
        line = rules.wagers[wager].lines.get(ending.outcome, ending.outcome)
        if in_bets := _in_first_bets(self._terms[wager][line]):
            verb = f"{in_bets.lower()} of {money(bet)}"
        elif wager == rules.main and ending.pay is not None and pay > 0:
            verb = f"returns {rounded(1 + pay)} times its stake"
        else:
            verb = _verb(pay)
        name = f"{self.titles[wager]} bet" if len(rules.wagers) > 1 else "bet"
        if stake != 1:
            name += f", now {money(bet * stake)},"
        is_said = line in ending.outcome or line == self.titles[wager]
        return f"The {name} {verb}." if is_said else f"{line}: the {name} {verb}."


def _keys(flow: Flow) -> dict[str, str]:
    """A key for each play, which no play offered beside it has. The commonest plays pick first."""
    offers = set(flow.cells.values())
    keys: dict[str, str] = {}
    for play, _ in Counter(play for plays in flow.cells.values() for play in plays).most_common():
        taken = {keys.get(other) for plays in offers if play in plays for other in plays}
        letters = (key for key in play.lower() if key in ascii_lowercase)
        keys[play] = next((key for key in letters if key not in taken), "")
    return keys


def _terms(rules: Rulebook, wager: str) -> dict[str, Terms]:
    """The terms of each line of a wager's pay table that can come about.

    Lines whose pays the rules work out come first.
    """
    lines, found = rules.wagers[wager].lines, defaultdict[str, Terms](set)
    for ending in rules.flow.endings:
        found[lines.get(ending.outcome, ending.outcome)].add(rules.terms(wager, ending))
    places = {line: place for place, line in enumerate(lines.values())}
    return {line: found[line] for line in sorted(found, key=lambda line: places.get(line, -1))}


def _pay_lines(lines: Mapping[str, Terms]) -> list[list[str]]:
    """Each line of a pay table, with what it does to the bet."""
    rows = [[line, _in_first_bets(terms) or _as_odds(terms)] for line, terms in lines.items()]
    others = [row for row in rows if row[1] != "Loses"]
    return [*others, ["Anything else", "Loses"]] if len(rows) - len(others) > MOST_LOSSES else rows


def _in_first_bets(terms: Terms) -> str:
    """A line that is always raised, which is clearer as "Wins 1 bet". Any other line gives ""."""
    (pay, stake), *others = terms
    if others or stake == 1 or not pay:
        return ""
    bets = abs(pay) * stake
    return f"{'Wins' if pay > 0 else 'Loses'} {spell(bets)} bet{'' if bets == 1 else 's'}"


def _as_odds(terms: Terms) -> str:
    """What a line does to the whole stake, as in "3 to 2", or its range if it has several pays."""
    pay, *higher = sorted({pay for pay, _ in terms})
    if higher:
        return f"Returns {rounded(1 + pay)} to {rounded(1 + higher[-1])} × the bet"
    return odds(pay) if pay > 0 else _verb(pay).capitalize() if pay else "Push"


def _verb(pay: Fraction) -> str:
    if pay > 0:
        return f"pays {odds(pay)}"
    usual = {Fraction(0): "pushes", Fraction(-1, 2): "loses half", Fraction(-1): "loses"}
    return usual.get(pay, f"loses {rounded(-pay)} times its stake")
