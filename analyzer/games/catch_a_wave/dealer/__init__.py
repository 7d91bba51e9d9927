"""Catch a Wave's dealer in closed form. The method is in docs/method.md."""
