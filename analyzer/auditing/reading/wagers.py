"""How a log names a game's wagers, and what it stakes on those that it leaves out."""

from collections.abc import Container

from analyzer.auditing.log import bet_columns
from analyzer.auditing.reading.headings import key_of
from analyzer.rules.rulebook import Rulebook


def wager_names(rules: Rulebook) -> dict[str, str]:
    """The heading of each wager's stakes, by the key of the wager's name and of its title."""
    return {
        key_of(text): column
        for (name, wager), column in zip(rules.wagers.items(), bet_columns(rules), strict=True)
        for text in (name, wager.title)
        if key_of(text)
    }


def has_no_main_bet(found: Container[str], rules: Rulebook) -> bool:
    """Whether a log's only stakes are on side bets that may be made alone."""
    main, *sides = zip(rules.wagers.values(), bet_columns(rules), strict=True)
    given = [wager for wager, column in sides if column in found]
    return main[1] not in found and bool(given) and all(wager.alone for wager in given)
