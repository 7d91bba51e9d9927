"""Strategy cards to print: a page for a chart or a count, and a wallet card for a few lines."""
