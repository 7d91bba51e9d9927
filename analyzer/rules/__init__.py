"""The language in which games are written: draw, choose, settle. It holds no game."""
