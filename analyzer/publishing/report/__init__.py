"""The math report, as a page and as a workbook."""
