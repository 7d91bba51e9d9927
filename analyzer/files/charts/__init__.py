"""Charts as files: writing ours, and reading those that people lay out for themselves."""
