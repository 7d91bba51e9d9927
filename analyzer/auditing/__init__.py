"""The audit of real hands: a log is read, followed and priced, and then questions are put to it."""
