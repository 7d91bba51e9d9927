"""The higher-or-lower call, on which Card Sharks and Catch a Wave are both built."""

HI, LOW = "Hi", "Low"

CALL_SYNONYMS = {"high": HI, "higher": HI, "lower": LOW}
CALL_COLOURS = {HI: "#0072b2", LOW: "#f0b13c"}
CALL_PHRASES = {HI: "call Hi", LOW: "call Low", "card": "on {}"}
NEUTRAL = "#f1f1ee"  # the colour of standing pat


def is_right(call: str, card: int, dealt: int, tie_wins: bool = False) -> bool:
    """Whether a call of Hi or Low on `card` is right when the card `dealt` comes."""
    if dealt == card:
        return tie_wins
    return (dealt > card) == (call == HI)


def call_in_words(call: str, card: int, dealt: int, who: str = "You") -> str:
    """A sentence that tells how one call came out."""
    came = "is higher" if dealt > card else "is lower" if dealt < card else "ties it"
    return f"{who} called {call} on {card}, and the {dealt} {came}."


def calls_in_words(tie_wins: bool, loss: str) -> str:
    """The rule for calls, in words. `loss` says what a wrong call does, as in "ends the hand"."""
    tie = "The same rank counts as a right call. A wrong call"
    if not tie_wins:
        tie = "A wrong call, or the same rank (a tie),"
    return f"A right call makes the new card the current one. {tie} {loss}."


CARDS_IN_WORDS = (
    "Ordinary 52-card decks are used. Suits mean nothing; the deuce is lowest and the ace highest. "
    "Cards are not replaced during a hand."
)
