"""The `analyzer` command."""
