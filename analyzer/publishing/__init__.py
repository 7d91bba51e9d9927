"""Things to hand over: pages, the report, the workbook, the strategy card and plots."""
