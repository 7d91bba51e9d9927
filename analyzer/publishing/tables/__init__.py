"""The project's own tables: what `analyzer tables` writes."""
