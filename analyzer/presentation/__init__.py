"""Everything that leaves Python: the command, files, reports, plots and the practice table."""
