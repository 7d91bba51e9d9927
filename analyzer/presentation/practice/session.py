"""A player's sitting at the table: actions in, views out. The widget and the server both use it."""

from typing import Any

from analyzer.presentation.practice.table import Refused, Table
from analyzer.presentation.practice.view import view

# The table's methods that a page may call, with the types of their arguments.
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


class Session:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.step = 0  # the actions answered, so that a page can tell that its own has been

    def view(self, notice: str = "") -> dict[str, Any]:
        return view(self.table, notice) | {"step": self.step}

    def act(self, action: object) -> dict[str, Any]:
        """Do an action, such as ["play", "Hi"]. If it is refused, the view says why."""
        self.step += 1
        match action:
            case [str(name), *arguments] if ACTIONS.get(name) == list(map(type, arguments)):
                try:
                    getattr(self.table, name)(*arguments)
                except Refused as refusal:
                    return self.view(str(refusal))
                return self.view()
        return self.view("The table has no such action.")
