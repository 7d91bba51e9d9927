"""A page for each of the other five games, with our figures beside those from elsewhere."""

from fractions import Fraction
from typing import Any

from analyzer.cards.shoe import Shoe
from analyzer.engines.engine import Number
from analyzer.games import CasinoWar, DragonTiger, HiLo, RedDog, RideTheBus
from analyzer.presentation.files.strategies import strategy_text
from analyzer.presentation.published import big_and_small
from analyzer.presentation.published.folder import Files, own_table, page_text, table_text
from analyzer.results.result import Result
from analyzer.results.solving import evaluate, solve
from analyzer.rules.game import Game
from analyzer.strategies.pocket import ORDER, PocketStrategy
from analyzer.studies.pocket.finding import pocket_strategy

GAMES: dict[str, Game] = {
    "red-dog": RedDog(),
    "casino-war": CasinoWar(),
    "dragon-tiger": DragonTiger(),
    "ride-the-bus": RideTheBus(),
    "hilo": HiLo(),
}
QUOTED, SEPARATE = "commonly quoted", "a separate calculation"
LIKELIER_CALL = [
    "Call Higher or same on 2 to 7.",
    "Call Lower or same on 8 to Q.",
    "Call Higher on A.",
    "Call Lower on K.",
]


def as_written(ours: Number, theirs: str) -> str:
    """Our figure in the form of theirs: a fraction, or rounded to as many places."""
    if "/" in theirs:
        return str(ours)
    places = len(theirs.removesuffix(" %").partition(".")[2])
    if theirs.endswith("%"):
        return f"{float(100 * ours):.{places}f} %"
    return f"{float(ours):.{places}f}"


class Page:
    """One game's page, and the files beside it."""

    def __init__(self, slug: str) -> None:
        self.slug, self.game = slug, GAMES[slug]
        self.best = solve(self.game)
        self.files: Files = {}
        self.outside: list[tuple[str, ...]] = []

    def compare(self, figure: str, theirs: str, source: str, ours: Number) -> None:
        """Their figure is only ever printed beside ours."""
        written = as_written(ours, theirs)
        self.outside.append((figure, theirs, source, written, "yes" if written == theirs else "no"))

    def pocket(self, lines: int) -> PocketStrategy:
        found = pocket_strategy(self.game, lines=lines)
        self.files[f"{self.slug}-pocket.txt"] = strategy_text(found)
        return found

    def written(self, **values: Any) -> Files:
        returns, summaries = {}, []
        for name, wager in self.best.wagers.items():
            file = f"{self.slug}-{name.replace('_', '-')}-returns.csv"
            table, exact = wager.return_table(), wager.return_table(exact=True)
            self.files[file] = table_text(table.assign(exact_probability=exact["probability"]))
            returns[name] = file, table
            figures = float(wager.house_edge), float(wager.hit_frequency), wager.standard_deviation
            summaries.append((name.replace("_", " "), *figures, Fraction(wager.ev)))
        names = ["wager", "house_edge", "hit_frequency", "standard_deviation", "exact_ev"]
        outside = own_table(self.outside, ["figure", "theirs", "source", "ours", "same"])
        self.files[f"{self.slug}-published-figures.csv"] = table_text(outside)
        values |= {"slug": self.slug, "best": self.best, "returns": returns, "order": ORDER}
        values |= {"summary": own_table(summaries, names), "outside": outside}
        return self.files | {f"{self.slug}.md": page_text(f"{self.slug}.md.jinja", **values)}


def files() -> Files:
    return red_dog() | casino_war() | dragon_tiger() | ride_the_bus() | hilo()


def red_dog() -> Files:
    page = Page("red-dog")
    best, single = page.best, solve(page.game, Shoe.decks(1))
    page.compare("House edge, 1 deck", "3.155 %", QUOTED, single.house_edge)
    page.compare("House edge, 8 decks", "2.75 %", QUOTED, best.house_edge)
    page.compare("EV, 8 decks", "-30721/1116765", SEPARATE, best.ev)
    page.compare("Element of risk, 8 decks", "991/42435", SEPARATE, best.element_of_risk)
    return page.written(pocket=page.pocket(2), values=best.play_values().reset_index())


def casino_war() -> Files:
    page = Page("casino-war")
    main, tie = page.best.wagers.values()
    liberal = solve(CasinoWar(second_tie_nets=2))
    page.compare("House edge, 6 decks", "2.88 %", QUOTED, main.house_edge)
    page.compare("With a second tie netting 2", "2.33 %", QUOTED, liberal.house_edge)
    page.compare("Tie bet", "18.65 %", QUOTED, tie.house_edge)
    return page.written(pocket=page.pocket(1), values=page.best.play_values().mean())


def dragon_tiger(shoes: int = big_and_small.SHOES) -> Files:
    page = Page("dragon-tiger")
    edges = {name: wager.house_edge for name, wager in page.best.wagers.items()}
    page.compare("House edge, Dragon", "3.73 %", QUOTED, edges["main"])
    page.compare("Tiger", "3.73 %", QUOTED, edges["tiger"])
    page.compare("Tie", "32.77 %", QUOTED, edges["tie"])
    page.compare("Suited tie", "13.98 %", QUOTED, edges["suited_tie"])
    page.compare("Suited tie, exactly", "58/415", SEPARATE, edges["suited_tie"])
    page.compare("Big", "7.69 %", QUOTED, edges["big"])
    page.compare("Small", "7.69 %", QUOTED, edges["small"])
    study = big_and_small.deal(shoes)
    earnings = big_and_small.earnings(study)
    page.files["dragon-tiger-counting.csv"] = table_text(earnings)
    wins = earnings.set_index(["penetration", "main_bet", "player"])["units_per_100"]
    return page.written(study=study, earnings=earnings, wins=wins, counter=big_and_small)


def ride_the_bus() -> Files:
    page = Page("ride-the-bus")
    ten = solve(RideTheBus(returns=(2, 3, 4, 10))).return_to_player
    solver = "DevBlocky/ride-the-bus, on GitHub"
    page.compare("Return, with a last return of 10", "1.2250", solver, ten)
    page.compare("The same, exactly", "6768/5525", SEPARATE, ten)
    twenty = page.best.return_to_player
    page.compare("Return, with a last return of 20", "18019/12495", SEPARATE, twenty)
    strategy = page.best.strategy_table()
    page.files["ride-the-bus-strategy.csv"] = table_text(strategy)
    return page.written(pocket=page.pocket(8), strategy=strategy)


def hilo() -> Files:
    page, capped = Page("hilo"), HiLo(cap=10)
    ride_on = PocketStrategy(capped, LIKELIER_CALL)
    leave = PocketStrategy(capped, ["Cash out.", *LIKELIER_CALL])
    free = evaluate(page.game, PocketStrategy(page.game, LIKELIER_CALL))
    under_cap, best_capped = evaluate(capped, ride_on), solve(capped)
    page.compare("Return, best play", "99 %", QUOTED, page.best.return_to_player)
    page.compare("Return, riding on with the likelier call", "99 %", QUOTED, free.return_to_player)
    page.compare("The same, capped at 10", "0.970355709448", SEPARATE, under_cap.return_to_player)
    results = {
        ("none", "best play"): page.best,
        ("none", "riding on"): free,
        ("10", "best play"): best_capped,
        ("10", "leaving at once"): evaluate(capped, leave),
        ("10", "riding on"): under_cap,
    }
    rows = [(*labels, *_volatility(result)) for labels, result in results.items()]
    names = ["cap", "strategy", "house_edge", "hit_frequency", "standard_deviation", "largest_win"]
    return page.written(ways=own_table(rows, names), leave=leave, ride_on=ride_on)


def _volatility(result: Result) -> tuple[float, ...]:
    figures = result.house_edge, result.hit_frequency, result.standard_deviation
    return *map(float, figures), round(float(result.largest_payout), 2)
