"""A player's sitting at the table: actions in, views out. The widget and the server both use it."""

from collections.abc import Callable
from typing import Any

from analyzer.practice.table import Refused, Table
from analyzer.practice.view import view

# These are the table's methods that a page may call, with the types of their arguments.
ACTIONS: dict[str, list[type]] = {
    "pick": [int],
    "scroll": [int],
    "put_down": [],
    "touch": [int, str],
    "clear": [],
    "rebet": [],
    "rebuy": [],
    "deal": [],
    "play": [str],
    "ask_coach": [],
    "ask_edge": [],
}
MOVES = ("deal", "play")  # These actions can't be taken back.
STALE = "The table had moved on, so nothing was played. This is how it stands."
LOST = "Your last move was not made. Make it again."


class Session:
    """Carries out a page's actions at a table. `save` is called after each finished round."""

    def __init__(self, table: Table, save: Callable[[], None] | None = None) -> None:
        self.table, self._save = table, save
        self.step = 0  # the number of actions answered, from every window
        self._notice = ""  # what the player was told of the last action

    def view(self, notice: str = "") -> dict[str, Any]:
        """The table as the page draws it, with the session's step and any notice to the player."""
        return view(self.table, notice) | {"step": self.step}

    def answer(self, message: object) -> dict[str, Any]:
        """The view that follows a page's message, with the message's `ticket`.

        `seen` is the step that the page takes the table to be at. If it is wrong, another window
        has played or a message was lost, and a move would not be the one that the player meant.
        A page that has heard nothing sends ["look"], which changes nothing.
        """
        match message:
            case {"action": action, "seen": int(seen), "ticket": str(ticket)}:
                return self._act_if_current(action, seen) | {"ticket": ticket}
        return self.view("The table has no such action.")

    def _act_if_current(self, action: object, seen: int) -> dict[str, Any]:
        """Do an action, unless it is a look, or a move made on a view that is out of date."""
        match action:
            case ["look"]:
                return self.view(LOST if seen > self.step else self._notice)
            case [name, *_] if name in MOVES and seen != self.step:
                return self.view(STALE)
        return self.act(action)

    def act(self, action: object) -> dict[str, Any]:
        """Do an action, such as ["play", "Hi"]. If it is refused, the view says why."""
        rounds, notice = self.table.book.rounds, "The table has no such action."
        match action:
            case [str(name), *arguments] if ACTIONS.get(name) == list(map(type, arguments)):
                try:
                    getattr(self.table, name)(*arguments)
                    notice = ""
                except Refused as refusal:
                    notice = str(refusal)
        self.step += 1
        if self._save and self.table.book.rounds > rounds:
            try:
                self._save()
            except (OSError, ValueError) as error:
                notice = f"The log is not saved, and will be tried after the next hand: {error}"
        self._notice = notice
        return self.view(notice)
