"""Catch a Wave's dealer in closed form. The method is in docs/method.md.

Start with `house_way.py`, which has her rules, and `shortcut.py`, which offers the closed form to
the engines. `polynomials.py` is its exact form. `quadrature.py` is its float form, with the help of
`nodes.py`, `trees.py` and the compiled `kernels.py`.
"""
