"""Follow a hand, as a person types it, to the choice that it has come to."""

from collections import deque
from collections.abc import Collection, Hashable, Sequence

from analyzer.cards.card import DECK, Card, Face
from analyzer.cards.typed import Cards, Word, read_card, read_dealt, read_hand, words
from analyzer.rules.game import Choose, Draw, Game, Settle, State, after_card, step_of
from analyzer.rules.identity import identity
from analyzer.rules.words import plain, read_play
from analyzer.support.wording import either


def replay(game: Game, hand: Cards, dealer: Cards, suits: bool) -> tuple[State, list[Face]]:
    """The state of the choice, and every card used. A play that the cards imply may be left out.

    With `suits`, which is for rules that tell them apart, every card must name its suit. Other
    rules are shown only ranks, but the cards are handed back as typed.
    """
    typed, hers = deque(read_hand(hand)), deque(read_dealt(dealer, suits or None))
    cards = list(hers)
    state, told = game.start(), list[object]()
    while True:
        step = step_of(game, state)
        where = f"after '{' '.join(map(str, told))}'" if told else "at the start"
        if isinstance(step, Settle):
            raise ValueError(f"the hand is over {where} ({step.outcome}): there is nothing to play")
        if isinstance(step, Draw):
            if step.dealers_turn:
                raise ValueError(f"the player has finished {where}: there is nothing to play")
            if step.dealer:
                if not hers:
                    raise ValueError("the dealer's card is missing: give it as dealer")
                state = _turn(step, read_card(hers.popleft(), suits))
                continue
            if not typed:
                raise ValueError(f"a card is due {where}: add it to the hand")
            cards.append(read_card(typed.popleft(), suits or None))
            told.append(cards[-1])
            state = _turn(step, read_card(cards[-1], suits))
        elif not typed:
            if hers:
                raise ValueError(
                    f"the rules have not dealt the dealer's {hers[0]} {where}: leave it out"
                )
            return state, cards
        elif _is_card(typed[0]):
            state = _implied(game, step, read_card(typed[0], suits), where)
        else:
            state, length = _spoken(game, step, list(map(str, typed)), where)
            told += [typed.popleft() for _ in range(length)]


def _turn(draw: Draw, face: Face) -> State:
    if draw.suits and not isinstance(face, Card):  # rules that ask for whole cards only for jokers
        face = next(card for card in DECK if card.rank == face)
    return after_card(draw, face)


def _is_card(word: Word) -> bool:
    """Whether a word is a card and not a play. A mistyped number is refused as a card."""
    try:
        read_card(word)
    except ValueError:
        if not isinstance(word, str) or word[:1].isdigit():
            raise
        return False
    return True


def _quiet(game: Game, choice: Choose) -> list[State]:
    """The states that a choice can lead to without a word, through any choices that follow."""
    found: dict[Hashable, State] = {}
    waiting = _unannounced(choice)
    while waiting:
        state = waiting.pop()
        if (key := identity(state)) not in found:  # many runs of plays may lead to one state
            found[key] = state
            if isinstance(step := step_of(game, state), Choose):
                waiting += _unannounced(step)
    return list(found.values())


def _unannounced(choice: Choose) -> list[State]:
    """Last play first, for a stack."""
    return [state for play, state in choice.plays.items() if play not in choice.announced][::-1]


def _implied(game: Game, choice: Choose, card: Face, where: str) -> State:
    """The draw from which the hand goes on with this card."""
    onward, endings = {}, set()
    for state in _quiet(game, choice):
        if isinstance(draw := step_of(game, state), Draw) and not draw.dealer:
            after = _turn(draw, card)
            if isinstance(end := step_of(game, after), Settle):
                endings.add(end.outcome)
            else:
                onward[identity(after)] = state
    if len(onward) == 1:
        return next(iter(onward.values()))
    if onward or not endings:
        raise ValueError(
            f"write the play that was made {where}: {either(list(map(repr, choice.plays)))}"
        )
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
    said, length = first_phrase(typed, plays)
    try:
        return plays[read_play(said, list(plays), game.play_synonyms)], length
    except ValueError as error:
        raise ValueError(f"{where}, {error}; or a card, 2 to 10, J, Q, K or A") from None


def first_phrase(typed: Sequence[str], plays: Collection[str]) -> tuple[str, int]:
    """The longest name of a play that starts some words, or else the first; and its words."""
    # Typed words have lost their commas and brackets, so the plays' names must lose theirs.
    names = {plain(" ".join(map(str, words(play)))): play for play in plays}
    longest = max(map(len, names), default=0)  # in words too, as a word has a letter at least
    counts = range(1, min(len(typed), longest) + 1)
    length = max((n for n in counts if plain(" ".join(typed[:n])) in names), default=1)
    said = " ".join(typed[:length])
    return said if plain(said) in map(plain, plays) else names.get(plain(said), said), length
