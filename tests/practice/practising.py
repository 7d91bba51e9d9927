"""Reading a practice table, for the tests of it."""


def dealt(table):
    """The cards on the felt: the dealer's, and then each box's."""
    return [*table.round.dealer, *(card for box in table.round.boxes for card in box.cards)]
