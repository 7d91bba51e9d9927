"""Catch a Wave: its rules, and its dealer in closed form."""
