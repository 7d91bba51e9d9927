"""Exact best play and returns for higher-or-lower casino card games.

>>> from analyzer import CardSharks, Shoe, solve
>>> f"{float(solve(CardSharks(), Shoe.decks(6)).house_edge):.2%}"
'1.78%'
"""

import lazy_loader as _lazy_loader

__version__ = "0.3.0"

# The public names are listed in __init__.pyi. Each loads on first use, which keeps this light.
__getattr__, _, __all__ = _lazy_loader.attach_stub(__name__, __file__)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
