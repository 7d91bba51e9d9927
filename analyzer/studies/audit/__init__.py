"""The audit of real hands."""
