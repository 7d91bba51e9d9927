"""Each game written once, as a state machine that draws, chooses and settles."""
