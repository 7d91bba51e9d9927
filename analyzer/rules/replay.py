"""Follow a hand, as a person types it, to the choice that it has come to."""

from collections import deque

from analyzer.cards.ranks import Cards, Rank, parse_cards, words
from analyzer.rules.game import Choose, Draw, Game, Settle, State, step_of
from analyzer.rules.words import plain, read_play


def replay(game: Game, hand: Cards, dealer: Cards) -> tuple[State, list[Rank]]:
    """The state of the choice, and every card used. A play that the cards imply may be left out."""
    typed, hers = deque(words(hand)), deque(parse_cards(dealer))
    cards = list(hers)
    state, told = game.start(), list[object]()
    while True:
        step = step_of(game, state)
        where = f"after '{' '.join(map(str, told))}'" if told else "at the start"
        if isinstance(step, Settle):
            raise ValueError(f"the hand is over {where} ({step.outcome}): there is nothing to play")
        if isinstance(step, Draw):
            if step.shortcut:
                raise ValueError(f"the player has finished {where}: there is nothing to play")
            if step.dealer:
                if not hers:
                    raise ValueError("the dealer's card is missing: give it as dealer")
                state = step.after(hers.popleft())
                continue
            if not typed:
                raise ValueError(f"a card is due {where}: add it to the hand")
            cards.append(Rank.parse(typed.popleft()))
            told.append(cards[-1])
            state = step.after(cards[-1])
        elif not typed:
            if hers:
                raise ValueError(
                    f"the rules have not dealt the dealer's {hers[0]} {where}: leave it out"
                )
            return state, cards
        elif card := _card(typed[0]):
            state = _implied(game, step, card, where)
        else:
            state, length = _spoken(game, step, list(map(str, typed)), where)
            told += [typed.popleft() for _ in range(length)]


def _card(word: str | int) -> Rank | None:
    try:
        return Rank.parse(word)
    except ValueError:
        if not isinstance(word, str) or word[:1].isdigit():
            raise
        return None


def _quiet(game: Game, choice: Choose) -> list[State]:
    """The states that a choice can lead to without a word, through any choices that follow."""
    found = []
    for play, state in choice.plays.items():
        if play not in choice.announced:
            step = step_of(game, state)
            found += [state, *(_quiet(game, step) if isinstance(step, Choose) else ())]
    return found


def _implied(game: Game, choice: Choose, card: Rank, where: str) -> State:
    """The draw from which the hand goes on with this card."""
    onward, endings = {}, set()
    for state in _quiet(game, choice):
        if isinstance(draw := step_of(game, state), Draw) and not draw.dealer:
            after = draw.after(card)
            if isinstance(end := step_of(game, after), Settle):
                endings.add(end.outcome)
            else:
                onward[type(after), after] = state
    if len(onward) == 1:
        return next(iter(onward.values()))
    if onward or not endings:
        raise ValueError(f"write the play that was made {where}: {' or '.join(choice.plays)}")
    spoken = [play for play in choice.plays if play in choice.announced]
    raise ValueError(
        f"a {card} {where} ends the hand ({' or '.join(sorted(endings))}): there is nothing to play"
        + "".join(f"; if the play was {play}, write that before the card" for play in spoken)
    )


def _spoken(game: Game, choice: Choose, typed: list[str], where: str) -> tuple[State, int]:
    """Where the play at the head of the words leads, and how many words it takes."""
    plays = dict(choice.plays)
    for state in _quiet(game, choice):  # "K low" keeps the king without saying so
        if isinstance(step := step_of(game, state), Choose):
            plays = dict(step.plays) | plays
    names = set(map(plain, plays))
    length = max(
        (n + 1 for n in range(len(typed)) if plain(" ".join(typed[: n + 1])) in names), default=1
    )
    try:
        return plays[read_play(" ".join(typed[:length]), list(plays))], length
    except ValueError as error:
        raise ValueError(f"{where}, {error}; or a card, 2 to 10, J, Q, K or A") from None
