"""Questions that take many solves: designing a game, and counting one."""
