"""A page for each of the other five games, with our figures beside those from elsewhere."""

from fractions import Fraction
from itertools import starmap

from analyzer.cards.shoe import Shoe
from analyzer.engines.engine import Number
from analyzer.games import CasinoWar, DragonTiger, HiLo, RedDog, RideTheBus
from analyzer.presentation.published import big_and_small
from analyzer.presentation.published.folder import Files, own_table
from analyzer.results.figures import Figures
from analyzer.results.result import Result
from analyzer.results.solving import evaluate, solve
from analyzer.results.summary import wager_words
from analyzer.rules.paths import vary
from analyzer.strategies.pocket import PocketStrategy
from analyzer.studies.pocket.finding import pocket_strategy
from analyzer.support.wording import percent

QUOTED, SEPARATE = "commonly quoted", "a separate calculation"
VOLATILITY = "house_edge", "hit_frequency", "standard_deviation"
LIKELIER_CALL = [
    "Call Higher or same on 2 to 7.",
    "Call Lower or same on 8 to Q.",
    "Call Higher on A.",
    "Call Lower on K.",
]

Outside = tuple[str, str, str, Number]  # a figure's name, their text, its source, and our value


def beside(figure: str, theirs: str, source: str, ours: Number) -> tuple[str, ...]:
    """Their figure, and ours in the same form: a fraction, or rounded to as many places."""
    places = len(theirs.removesuffix(" %").partition(".")[2])
    if "/" in theirs:
        written = str(ours)
    else:
        written = percent(ours, places) if theirs.endswith("%") else f"{float(ours):.{places}f}"
    return figure, theirs, source, written, "yes" if written == theirs else "no"


def _page(files: Files, slug: str, best: Result, outside: list[Outside], **values: object) -> None:
    """One game's page, and the files beside it."""
    returns, rows = {}, []
    for name, wager in best.wagers.items():
        file = f"{slug}-{name.replace('_', '-')}"
        returns[name] = f"{file}-returns.csv", files.returns(file, wager)
        rows.append((wager_words(best.rules, name), *_volatility(wager), wager.ev))
    summary = own_table(rows, ["wager", *VOLATILITY, "exact_ev"])
    compared = own_table(starmap(beside, outside), ["figure", "theirs", "source", "ours", "same"])
    values |= {"summary": summary, "outside": files.table(f"{slug}-published-figures", compared)}
    files.page(f"{slug}.md", slug, slug=slug, best=best, returns=returns, **values)


def red_dog(files: Files) -> None:
    best = solve(RedDog())
    outside = [
        ("House edge, 1 deck", "3.155 %", QUOTED, solve(RedDog(), Shoe.decks(1)).house_edge),
        ("House edge, 8 decks", "2.75 %", QUOTED, best.house_edge),
        ("EV, 8 decks", "-30721/1116765", SEPARATE, best.ev),
        ("Element of risk, 8 decks", "991/42435", SEPARATE, best.element_of_risk),
    ]
    pocket = files.pocket("red-dog-pocket", pocket_strategy(best.game, lines=2))
    _page(files, "red-dog", best, outside, pocket=pocket, values=best.play_values().reset_index())


def casino_war(files: Files) -> None:
    best, liberal = solve(CasinoWar()), solve(CasinoWar(second_tie_nets=Fraction(2)))
    outside = [
        ("House edge, 6 decks", "2.88 %", QUOTED, best.wagers["main"].house_edge),
        ("With a second tie netting 2", "2.33 %", QUOTED, liberal.house_edge),
        ("Tie bet", "18.65 %", QUOTED, best.wagers["tie"].house_edge),
    ]
    pocket = files.pocket("casino-war-pocket", pocket_strategy(best.game, lines=1))
    _page(files, "casino-war", best, outside, pocket=pocket, values=best.play_values().mean())


def dragon_tiger(files: Files) -> None:
    best, study = solve(DragonTiger()), big_and_small.deal()
    edges = {name: wager.house_edge for name, wager in best.wagers.items()}
    outside = [
        ("House edge, Dragon", "3.73 %", QUOTED, edges["main"]),
        ("Tiger", "3.73 %", QUOTED, edges["tiger"]),
        ("Tie", "32.77 %", QUOTED, edges["tie"]),
        ("Suited tie", "13.98 %", QUOTED, edges["suited_tie"]),
        ("Suited tie, exactly", "58/415", SEPARATE, edges["suited_tie"]),
        ("Big", "7.69 %", QUOTED, edges["big"]),
        ("Small", "7.69 %", QUOTED, edges["small"]),
    ]
    earnings = files.table("dragon-tiger-counting", big_and_small.earnings(study))
    wins = earnings.set_index(["penetration", "main_bet", "player"])["units_per_100"]
    counting = {"study": study, "earnings": earnings, "wins": wins, "counter": big_and_small}
    _page(files, "dragon-tiger", best, outside, **counting)


def ride_the_bus(files: Files) -> None:
    best = solve(RideTheBus())
    ten = solve(vary(best.game, {"returns[-1]": 10})).return_to_player
    outside = [
        ("Return, with a last return of 10", "1.2250", "DevBlocky/ride-the-bus, on GitHub", ten),
        ("The same, exactly", "6768/5525", SEPARATE, ten),
        ("Return, with a last return of 20", "18019/12495", SEPARATE, best.return_to_player),
    ]
    pocket = files.pocket("ride-the-bus-pocket", pocket_strategy(best.game, lines=8))
    strategy = files.table("ride-the-bus-strategy", best.strategy_table())
    _page(files, "ride-the-bus", best, outside, pocket=pocket, strategy=strategy)


def hilo(files: Files) -> None:
    best, capped = solve(HiLo()), HiLo(cap=Fraction(10))
    leave = PocketStrategy(capped, ["Cash out.", *LIKELIER_CALL])
    free, under_cap = (evaluate(g, PocketStrategy(g, LIKELIER_CALL)) for g in (best.game, capped))
    outside = [
        ("Return, best play", "99 %", QUOTED, best.return_to_player),
        ("Return, riding on with the likelier call", "99 %", QUOTED, free.return_to_player),
        ("The same, capped at 10", "0.970355709448", SEPARATE, under_cap.return_to_player),
    ]
    results = {
        ("none", "best play"): best,
        ("none", "riding on"): free,
        ("10", "best play"): solve(capped),
        ("10", "leaving at once"): evaluate(capped, leave),
        ("10", "riding on"): under_cap,
    }
    rows = [
        (*labels, *_volatility(result), round(float(result.largest_payout), 2))
        for labels, result in results.items()
    ]
    ways = own_table(rows, ["cap", "strategy", *VOLATILITY, "largest_win"])
    _page(files, "hilo", best, outside, ways=ways, leave=leave)


def _volatility(wager: Figures) -> tuple[float, float, float]:
    return float(wager.house_edge), float(wager.hit_frequency), wager.standard_deviation


PAGES = red_dog, casino_war, dragon_tiger, ride_the_bus, hilo
