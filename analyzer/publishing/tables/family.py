"""The published pages of Red Dog, Casino War, Dragon Tiger, Ride the Bus and HiLo.

Each function solves one game, and adds its page and tables to `files`.
"""

from analyzer import PocketStrategy, evaluate, pocket_strategy, solve
from analyzer.games import CasinoWar, DragonTiger, HiLo, RedDog, RideTheBus
from analyzer.games.published import casino_war, dragon_tiger, hilo, red_dog, ride_the_bus
from analyzer.publishing.tables import big_and_small
from analyzer.publishing.tables.folder import Files, own_table
from analyzer.publishing.tables.game_page import VOLATILITY, GamePage, game_page, volatility


def red_dog_page(files: Files) -> GamePage:
    best = solve(RedDog())
    pocket = files.pocket("red-dog-pocket", pocket_strategy(best.game, lines=2))
    values = best.play_values().reset_index()
    return game_page(files, "red-dog", best, red_dog.figures(), pocket=pocket, values=values)


def casino_war_page(files: Files) -> GamePage:
    best = solve(CasinoWar())
    pocket = files.pocket("casino-war-pocket", pocket_strategy(best.game, lines=1))
    values = best.play_values().mean()
    return game_page(files, "casino-war", best, casino_war.figures(), pocket=pocket, values=values)


def dragon_tiger_page(files: Files) -> GamePage:
    study = big_and_small.deal()
    earnings = files.table("dragon-tiger-counting", big_and_small.earnings(study))
    return game_page(
        files,
        "dragon-tiger",
        solve(DragonTiger()),
        dragon_tiger.figures(),
        study=study,
        earnings=earnings,
        wins=earnings.set_index(["penetration", "main_bet", "player"])["units_per_100"],
        counter=big_and_small,
    )


def ride_the_bus_page(files: Files) -> GamePage:
    best = solve(RideTheBus())
    return game_page(
        files,
        "ride-the-bus",
        best,
        ride_the_bus.figures(),
        pocket=files.pocket("ride-the-bus-pocket", pocket_strategy(best.game, lines=8)),
        strategy=files.table("ride-the-bus-strategy", best.strategy_table()),
        cited=solve(ride_the_bus.SCHEDULE_I),
    )


def hilo_page(files: Files) -> GamePage:
    best, capped, calls = solve(HiLo()), hilo.CAPPED, hilo.LIKELIER_CALL
    leave = PocketStrategy(capped, ["Cash out.", *calls])
    results = {
        ("none", "best play"): best,
        ("none", "riding on"): evaluate(best.game, PocketStrategy(best.game, calls)),
        ("10", "best play"): solve(capped),
        ("10", "leaving at once"): evaluate(capped, leave),
        ("10", "riding on"): evaluate(capped, PocketStrategy(capped, calls)),
    }
    rows = [
        (*labels, *volatility(result), round(float(result.largest_payout), 2))
        for labels, result in results.items()
    ]
    ways = own_table(rows, ["cap", "strategy", *VOLATILITY, "largest_win"])
    return game_page(files, "hilo", best, hilo.figures(), ways=ways, leave=leave)


PAGES = red_dog_page, casino_war_page, dragon_tiger_page, ride_the_bus_page, hilo_page
