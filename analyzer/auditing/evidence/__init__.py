"""The statistical tests of an audit. Each file weighs one sort of evidence."""
